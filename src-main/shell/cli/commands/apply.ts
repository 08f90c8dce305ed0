import { extname } from 'node:path';
import { sum } from 'd3-array';
import {
  type AppliedProduction,
  productionSummary,
  type ScoringOrder,
  scoringSchema,
} from '../../../contract/apply.ts';
import { InputError, parseInput } from '../../../contract/errors.ts';
import { listed } from '../../../contract/wording.ts';
import { clusterOf } from '../../../engine/flags/cluster.ts';
import type { FlagsOf } from '../../../engine/flags/index.ts';
import type { Command, Outcome } from '../command.ts';
import { paragraphs } from '../text.ts';

/** What is not given takes its default. */
export function scoringOrder(flags: Partial<FlagsOf<'apply'>>): ScoringOrder {
  return parseInput(scoringSchema, {
    ...flags,
    model: { path: flags.model },
    alongside: flags.with?.map(([name, path]) => ({ name, model: { path } })),
    trees: flags.trees?.flatMap((patterns) => patterns.split(',')),
    renames: flags.rename,
    variations: flags.variation,
    missing: flags.missing?.flat(),
    guess: flags.guesses,
  });
}

function productionOutcome(applied: AppliedProduction, folder: string): Outcome {
  const { outputs } = applied;
  const trees = outputs.flatMap((output) => output.trees);
  const [rows, scored, signal] = (['rows', 'scored', 'signal'] as const).map((key) =>
    sum(trees, (tree) => tree[key]),
  );
  const { lines, failures } = productionSummary(applied, folder);
  return {
    json: { rows, scored, signal, files: outputs.map(({ output }) => output), ...applied },
    text: lines.join('\n'),
    errors: failures,
  };
}

export const apply: Command<'apply'> = async (engine, flags) => {
  const { out, outDir, ids, copy = false } = flags;
  const [order, cluster] = [scoringOrder(flags), clusterOf(flags)];
  if (flags.event && !flags.bestPerEvent) throw new InputError('--event serves only --best-per-event.');
  if (outDir !== undefined) {
    if (out !== undefined || ids !== undefined)
      throw new InputError('--out and --ids are for one merged output, so they cannot go with --out-dir.');
    return productionOutcome(await engine.api.applyToProduction({ ...order, outDir, copy, cluster }), outDir);
  }
  if (cluster) throw new InputError('--cluster needs --out-dir, as each job writes files of its own.');
  if (out === undefined)
    throw new InputError('Give --out FILE for one output, or --out-dir FOLDER for one for each file.');
  if (copy) throw new InputError("--copy needs --out-dir. For one table with every column, give --keep '*'.");

  const applied = await engine.api.applyModel({
    ...order,
    out,
    ids: ids === undefined ? null : { column: ids, stem: out.slice(0, out.length - extname(out).length) },
  });
  const { rows, scored, signal, skipped, trees, files, notes } = applied;
  const lines = skipped > 0 ? `, skipped ${skipped} lines that held no event,` : '';
  const from = trees.length > 0 ? ` of ${listed(trees)}` : '';
  const given =
    applied.target?.kind === 'values'
      ? applied.target.cap
        ? 'factors'
        : 'predictions'
      : `scores, ${signal} of them signal`;
  return {
    json: applied,
    text: paragraphs(
      `Read ${rows} entries${from}${lines} and gave ${scored} ${given}. Wrote ${files.join(', ')}.`,
      notes.join('\n'),
    ),
  };
};
