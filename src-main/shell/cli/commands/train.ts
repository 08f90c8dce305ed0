// The commands that train models.
import { InputError } from '../../../contract/errors.ts';
import type { TrainResult } from '../../../contract/runs/train.ts';
import type { StatedModel } from '../../../engine/flags/model.ts';
import { orderModel } from '../../../engine/stated-model.ts';
import { bestFirst, figuresOf } from '../../../statistics/comparison.ts';
import type { Command, Outcome } from '../command.ts';
import { withFindings } from '../findings.ts';
import { modelOutcome } from '../model-outcome.ts';
import { loadData, loadForEvaluation, loadForTraining, setLearners } from '../setup.ts';
import { fixed, paragraphs, table, withError } from '../text.ts';

export const train: Command<'train'> = async (engine, flags) => {
  await loadForTraining(engine, flags);
  return modelOutcome(engine, await orderModel(engine, flags.design), flags);
};

export const auto: Command<'auto'> = async (engine, flags) => {
  await loadForEvaluation(engine, { cutAt: { kind: 'auto' }, ...flags });
  const { id } = await engine.api.auto({ seconds: flags.seconds });
  const steps = engine.state.auto.steps.map(({ title, outcome }) => ({ title, outcome }));
  const { json, text } = await modelOutcome(engine, id, flags);
  return {
    json: { ...json, steps },
    text: paragraphs(steps.map(({ title, outcome }) => `${title}: ${outcome}`).join('\n'), text),
  };
};

function leaderboard(results: TrainResult[], failures: { learner: string; message: string }[]): Outcome {
  const ranked = results.toSorted(bestFirst);
  return {
    json: {
      models: ranked.map(({ learner, settings, train, test, fitSeconds, notes }) => ({
        learner,
        settings,
        train: figuresOf(train),
        test: test && figuresOf(test),
        fitSeconds,
        notes,
      })),
      failures,
    },
    text: paragraphs(
      table(
        ['Model', 'Test AUC', 'Test accuracy', 'Training AUC', 'Seconds'],
        ranked.map(({ learner, train, test, fitSeconds }) => [
          learner,
          test ? withError(test.auc, test.aucError) : '-',
          fixed(test?.accuracy),
          fixed(train.auc),
          fixed(fitSeconds, 2),
        ]),
      ),
      ranked.flatMap(({ learner, notes }) => notes.map((note) => `${learner}: ${note}`)).join('\n'),
      failures.map(({ learner, message }) => `${learner} failed: ${message}`).join('\n'),
    ),
  };
}

export const compare: Command<'compare'> = async (engine, flags) => {
  const names = await setLearners(engine, flags);
  await loadData(engine, flags);
  const results = [];
  const failures = [];
  for (const learner of names) {
    try {
      results.push((await engine.runs.complete('train', { learner })).result);
    } catch (error) {
      // One learner that refuses these events should not cost the others' results.
      if (!(error instanceof InputError)) throw error;
      failures.push({ learner, message: error.message });
    }
  }
  if (results.length === 0) throw new InputError(failures[0].message);
  return withFindings(engine, leaderboard(results, failures));
};

const retrained = (model: StatedModel = { kind: 'learner' }): StatedModel => ({
  kind: 'retrain',
  children: [model],
});

export const combine: Command<'combine'> = async (engine, flags) => {
  const names = await setLearners(engine, { models: [], ...flags });
  if (names.length < 2)
    throw new InputError('Name at least two different learners with --models, such as --models bdt mlp.');
  await loadForEvaluation(engine, flags);
  const children = names.map((learner) => ({ kind: 'learner' as const, learner }));
  const model = { kind: flags.method, children };
  return modelOutcome(engine, await orderModel(engine, flags.retrain ? retrained(model) : model), flags);
};

export const retrain: Command<'retrain'> = async (engine, flags) => {
  await loadForTraining(engine, flags);
  return modelOutcome(engine, await orderModel(engine, retrained(flags.design)), flags);
};
