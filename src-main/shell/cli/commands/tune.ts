import { Option } from 'commander';
import {
  type Axis,
  declaredSpace,
  type Metric,
  METRICS,
  SEARCHES,
  type Trial,
} from '../../../contract/runs/tune.ts';
import { findLearner } from '../../../learners/index.ts';
import { type CommandDefinition, integerBetween, splitPair } from '../command.ts';
import { addDataFlags, type DataFlags, loadData } from '../data-flags.ts';
import { addEvaluationFlags, applyEvaluationFlags, type EvaluationFlags } from '../evaluation-flags.ts';
import { addLearnerFlags, applyLearnerFlags, type LearnerFlags } from '../learner-flags.ts';
import { addOutputFlags, modelOutcome, type OutputFlags } from '../model-outcome.ts';
import { fixed, paragraphs, table } from '../text.ts';

interface TuneFlags extends DataFlags, LearnerFlags, EvaluationFlags, OutputFlags {
  search: (typeof SEARCHES)[number];
  metric: Metric;
  over?: string[];
  trials?: number;
  folds?: number;
}

const SHOWN_TRIALS = 10;

/** `A,B,C`, or `A;B` for a setting that is itself a list, or `LOW..HIGH` with an optional `:log` or `:linear`. */
function readAxis(text: string): Axis {
  const range = /^(.+?)\.\.(.+?)(?::(log|linear))?$/.exec(text);
  if (!range) return { values: text.split(text.includes(';') ? ';' : ',').filter(Boolean) };
  return { low: Number(range[1]), high: Number(range[2]), scale: range[3] as 'log' | 'linear' | undefined };
}

function trialsTable(trials: Trial[], metric: Metric): string {
  const names = Object.keys(trials[0].settings);
  const leaders = trials
    .filter(({ dropped }) => !dropped)
    .sort((a, b) => b.score - a.score)
    .slice(0, SHOWN_TRIALS);
  return table(
    [...names, METRICS[metric]],
    leaders.map(({ settings, score }) => [...names.map((name) => String(settings[name])), fixed(score)]),
  );
}

export const tune: CommandDefinition<TuneFlags> = {
  name: 'tune',
  description: 'search for the best settings by cross-validation, then train and test with them',
  declare: (command) =>
    addOutputFlags(
      addEvaluationFlags(addLearnerFlags(addDataFlags(command)))
        .addOption(new Option('--search <how>', 'how to choose trials').choices(SEARCHES).default('bayes'))
        .option('--over <name=values...>', 'what to search: NAME=A,B,C or NAME=LOW..HIGH[:log|:linear]')
        .option('--trials <n>', 'the number of trials (default: 30)', integerBetween(1, 1000))
        .option('--folds <n>', 'the number of folds (default: 3)', integerBetween(2, 100))
        .addOption(
          new Option('--metric <name>', 'what to maximise').choices(Object.keys(METRICS)).default('auc'),
        ),
    ),
  async run(engine, files, flags) {
    const { search, trials, folds, metric } = flags;
    const axes = (flags.over ?? []).map((pair) => splitPair('--over', pair));
    const named = Object.fromEntries(axes.map(([name, text]) => [name, readAxis(text)]));
    await applyLearnerFlags(engine, flags);
    await applyEvaluationFlags(engine, flags);
    await loadData(engine, files, flags);
    const { learner } = engine.session.analysis;
    const over = axes.length > 0 ? named : declaredSpace(findLearner(learner).settings, search === 'grid');
    const { id, result } = await engine.runs.complete('tune', {
      learner,
      search,
      over,
      trials,
      folds,
      metric,
    });
    const winner = await modelOutcome(engine, (await engine.api.adoptTuning({ id })).id, flags);
    const dropped = result.trials.filter((trial) => trial.dropped).length;
    return {
      json: { ...winner.json, ...result },
      text: paragraphs(
        `The best of ${result.trials.length} trials, of which ${dropped} were dropped early:`,
        trialsTable(result.trials, metric),
        winner.text,
      ),
    };
  },
};
