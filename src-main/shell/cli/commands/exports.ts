import type { CommandDefinition } from '../command.ts';
import { paragraphs } from '../text.ts';

const exportModel: CommandDefinition<{ format: string; out: string; raw?: boolean }> = {
  name: 'export',
  description: "write a model for an experiment's software, with test vectors, a model card and a snippet",
  declare: (command) =>
    command
      .argument('<model>', 'a model file')
      .requiredOption('--format <name>', 'onnx, cpp, python, xgboost, tmva or cuts')
      .requiredOption('--out <file>', 'the files that go with it take this name, with further endings')
      .option('--raw', 'for onnx: give the log-odds, not a score between 0 and 1'),
  async run(engine, [path], { format, out, raw = false }) {
    const exported = await engine.api.exportModel({ model: { path }, format, out, raw });
    const { files, check, cut, cutFor, notes } = exported;
    return {
      json: exported,
      text: paragraphs(
        files.map((file) => `Wrote ${file}`).join('\n'),
        [
          check,
          `An event is ${cutFor === undefined ? 'signal' : `signal (${cutFor})`} where the output is at least ${cut}.`,
          ...notes,
        ].join('\n'),
      ),
    };
  },
};

const importModel: CommandDefinition<{ out: string; features?: string[] }> = {
  name: 'import',
  description: 'make a model file from a TMVA BDT or an XGBoost model',
  declare: (command) =>
    command
      .argument('<file>', 'TMVA weights in XML, or an XGBoost model in JSON')
      .requiredOption('--out <file>', 'the model file to write')
      .option('--features <columns...>', "the columns to feed it, in order (default: the file's own names)"),
  async run(engine, [path], { out, features = null }) {
    const imported = await engine.api.importModel({ path, out, features });
    return {
      json: imported,
      text: paragraphs(
        `Wrote ${out}, with ${imported.trees} trees on ${imported.features.join(', ')}.`,
        [
          ...imported.notes,
          'It may have been trained on events that you test it on, which would flatter it.',
        ].join('\n'),
      ),
    };
  },
};

export const exportCommands: CommandDefinition[] = [exportModel, importModel];
