import type { TrainResult } from '../../../contract/runs/train.ts';
import type { CommandDefinition } from '../command.ts';
import { cutOutcome, figuresOf, performanceTable } from '../model-outcome.ts';
import { loadForEvaluation } from '../setup.ts';
import { paragraphs } from '../text.ts';

export const evaluate: CommandDefinition<'evaluate'> = {
  name: 'evaluate',
  description: 'measure a saved model on labelled events: all of them, unless a test sample is asked for',
  async run(engine, { model: path, ...flags }) {
    const { readAnyModel } = await import('../../../formats/imports/index.ts');
    const { cut } = (await readAnyModel(path)).model;
    const split = (flags.testIf ?? flags.trainCounts) ? {} : { testFraction: 0 };
    await loadForEvaluation(engine, { cutAt: { kind: 'score', score: cut }, ...split, ...flags });
    const { id } = await engine.api.openModel({
      path,
      missing: flags.missing?.flat() ?? [],
      guess: flags.guesses ?? true,
    });
    const { train, test, features, notes } = (await engine.api.runResult({ id })) as TrainResult;
    const measured = test ?? train;
    const figures = figuresOf(measured);
    const { json, text } = await cutOutcome(engine, id, measured);
    return {
      json: { features, ...figures, test: figures, cut: json, notes },
      text: paragraphs(
        performanceTable([[test ? 'Test events' : 'All events', measured]]),
        text,
        notes.join('\n'),
      ),
    };
  },
};
