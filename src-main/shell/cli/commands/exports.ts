import type { CommandDefinition } from '../command.ts';
import { paragraphs } from '../text.ts';

export const exportModel: CommandDefinition<'export'> = {
  name: 'export',
  description: "write a model for an experiment's software, with test vectors, a model card and a snippet",
  async run(engine, { model: path, format, out, raw = false }) {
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

export const importModel: CommandDefinition<'import'> = {
  name: 'import',
  description: 'make a model file from a TMVA BDT or an XGBoost model',
  async run(engine, { path, out, features = null }) {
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
