import { extname } from 'node:path';
import { parseSentinels } from '../../../contract/recipe.ts';
import { listed } from '../../../contract/wording.ts';
import { type CommandDefinition, numberBetween, repeated } from '../command.ts';
import { addRenameFlag, renamesOf } from '../data-flags.ts';

interface ApplyFlags {
  out: string;
  keep?: string[];
  ids?: string;
  threshold?: number;
  raw?: boolean;
  addRaw?: boolean;
  rename?: string[];
  missing?: string[];
  guesses: boolean;
}

export const apply: CommandDefinition<ApplyFlags> = {
  name: 'apply',
  description: 'score every row of new files with a saved model',
  declare: (command) =>
    addRenameFlag(command)
      .argument('<model>', 'a model file')
      .argument('<files...>', 'files, file.root:tree, folders or patterns')
      .requiredOption('--out <file>', 'a .csv, .parquet or .root file')
      .option('--keep <columns...>', 'names or * patterns to copy beside the score')
      .option('--ids <column>', "also write each class's IDs to OUT.signal.txt and OUT.background.txt")
      .option(
        '--threshold <x>',
        "add a signal column, 1 from this score up (for --ids, default: the model's cut)",
        numberBetween(0, 1),
      )
      .option(
        '--missing <value>',
        'a value that stands for "missing" in these files, everywhere or as VALUE:COLUMN,COLUMN',
        repeated,
      )
      .option(
        '--no-guesses',
        'do not stop at a value that looks like a sentinel that the model does not know',
      )
      .option('--add-raw', 'add the log-odds beside the score, as raw_score')
      .option('--raw', 'write the score as log-odds, not between 0 and 1'),
  async run(engine, [model, ...paths], flags) {
    const { out, keep = [], ids, threshold = null, raw = false } = flags;
    const applied = await engine.api.applyModel({
      model: { path: model },
      paths,
      renames: renamesOf(flags),
      missing: parseSentinels(flags.missing),
      guess: flags.guesses,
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
