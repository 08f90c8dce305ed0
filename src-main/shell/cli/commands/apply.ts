import { extname } from 'node:path';
import { listed } from '../../../contract/wording.ts';
import type { CommandDefinition } from '../command.ts';

export const apply: CommandDefinition<'apply'> = {
  name: 'apply',
  description: 'score every row of new files with a saved model',
  async run(engine, flags) {
    const { model, paths, out, keep = [], ids, threshold = null, raw = false } = flags;
    const applied = await engine.api.applyModel({
      model: { path: model },
      paths,
      renames: flags.rename ?? [],
      missing: flags.missing?.flat() ?? [],
      guess: flags.guesses ?? true,
      out,
      keep,
      ids: ids === undefined ? null : { column: ids, stem: out.slice(0, out.length - extname(out).length) },
      threshold,
      raw,
      addRaw: flags.addRaw,
    });
    const { rows, scored, signal, skipped, trees, files } = applied;
    const lines = skipped > 0 ? `, skipped ${skipped} lines that held no event,` : '';
    const from = trees.length > 0 ? ` of ${listed(trees)}` : '';
    return {
      json: applied,
      text: `Read ${rows} entries${from}${lines} and gave ${scored} scores, ${signal} of them signal. Wrote ${files.join(', ')}.`,
    };
  },
};
