import { parseSentinels } from '../../../contract/recipe.ts';
import type { TrainResult } from '../../../contract/runs/train.ts';
import type { CommandDefinition } from '../command.ts';
import { addDataFlags, type DataFlags, loadData } from '../data-flags.ts';
import { addEvaluationFlags, applyEvaluationFlags, type EvaluationFlags } from '../evaluation-flags.ts';
import { cutOutcome, figuresOf, performanceTable } from '../model-outcome.ts';
import { paragraphs } from '../text.ts';

export const evaluate: CommandDefinition<DataFlags & EvaluationFlags> = {
  name: 'evaluate',
  description: 'measure a saved model on labelled events: all of them, unless a test sample is asked for',
  declare: (command) => addEvaluationFlags(addDataFlags(command.argument('<model>', 'a model file'))),
  async run(engine, [path, ...files], flags) {
    const { readAnyModel } = await import('../../../formats/imports/index.ts');
    const { cut } = (await readAnyModel(path)).model;
    await applyEvaluationFlags(engine, { cutAt: { kind: 'score', score: cut }, ...flags });
    const isSplit = flags.testIf ?? flags.trainCounts;
    await loadData(engine, files, isSplit ? flags : { testFraction: 0, ...flags });
    const { id } = await engine.api.openModel({
      path,
      missing: parseSentinels(flags.missing),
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
