import { Option } from 'commander';
import { InputError } from '../../../contract/errors.ts';
import type { TrainResult } from '../../../contract/runs/train.ts';
import type { Engine } from '../../../engine/engine.ts';
import type { CommandDefinition, Outcome } from '../command.ts';
import { addDataFlags, type DataFlags, loadData } from '../data-flags.ts';
import { addEvaluationFlags, applyEvaluationFlags, type EvaluationFlags } from '../evaluation-flags.ts';
import { withFindings } from '../findings.ts';
import { addLearnerFlags, applyLearnerFlags, type LearnerFlags } from '../learner-flags.ts';
import { addOutputFlags, figuresOf, modelOutcome, type OutputFlags } from '../model-outcome.ts';
import { fixed, paragraphs, table, withError } from '../text.ts';
import {
  addSeveralLearnersFlags,
  applySeveralLearnersFlags,
  type SeveralLearnersFlags,
} from './several-learners.ts';

type ModelFlags = DataFlags & EvaluationFlags & OutputFlags;

function leaderboard(results: TrainResult[], failures: { learner: string; message: string }[]): Outcome {
  const ranked = results.toSorted((a, b) => (b.test ?? b.train).auc - (a.test ?? a.train).auc);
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

const compare: CommandDefinition<DataFlags & SeveralLearnersFlags> = {
  name: 'compare',
  description: 'train every learner in turn, and rank them on the same held-out events',
  declare: (command) => addSeveralLearnersFlags(addDataFlags(command), 'the learners (default: all)'),
  async run(engine, files, flags) {
    const names = await applySeveralLearnersFlags(engine, flags);
    await loadData(engine, files, flags);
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
  },
};

async function retrained(engine: Engine, model: string): Promise<string> {
  await engine.api.runResult({ id: model });
  return engine.runs.start('retrain', { model }).id;
}

const combine: CommandDefinition<
  ModelFlags & SeveralLearnersFlags & { method: 'average' | 'stack'; retrain?: boolean }
> = {
  name: 'combine',
  description: 'train several learners, and average or stack them into one model',
  declare: (command) =>
    addOutputFlags(
      addEvaluationFlags(addSeveralLearnersFlags(addDataFlags(command), 'two or more learners'))
        .addOption(
          new Option('--method <name>', 'how to combine them').choices(['average', 'stack']).default('stack'),
        )
        .option('--retrain', 'then retrain on all events, keeping the earlier estimate'),
    ),
  async run(engine, files, flags) {
    const names = await applySeveralLearnersFlags(engine, { models: [], ...flags });
    if (names.length < 2)
      throw new InputError('Name at least two different learners with --models, such as --models bdt mlp.');
    await applyEvaluationFlags(engine, flags);
    await loadData(engine, files, flags);
    const models = [];
    for (const learner of names) models.push((await engine.runs.complete('train', { learner })).id);
    const { id } = engine.runs.start('combine', { models, method: flags.method });
    return modelOutcome(engine, flags.retrain ? await retrained(engine, id) : id, flags);
  },
};

const retrain: CommandDefinition<ModelFlags & LearnerFlags> = {
  name: 'retrain',
  description: 'measure a classifier on held-out events, then train it again on all events',
  declare: (command) => addOutputFlags(addEvaluationFlags(addLearnerFlags(addDataFlags(command)))),
  async run(engine, files, flags) {
    await applyLearnerFlags(engine, flags);
    await applyEvaluationFlags(engine, flags);
    await loadData(engine, files, flags);
    return modelOutcome(engine, await retrained(engine, engine.runs.start('train', {}).id), flags);
  },
};

export const ensembleCommands = [compare, combine, retrain];
