import { declaredSpace, rankedTrials, type Trial } from '../../../contract/runs/tune.ts';
import { mainMetric } from '../../../contract/target.ts';
import { figureText } from '../../../contract/wording.ts';
import { findMetric } from '../../../metrics/index.ts';
import type { Command } from '../command.ts';
import { modelOutcome } from '../model-outcome.ts';
import { packed, placementOf } from '../placement.ts';
import { tell } from '../progress.ts';
import { loadForTraining } from '../setup.ts';
import { paragraphs, table } from '../text.ts';

const SHOWN_TRIALS = 10;

export function trialsTable(trials: Trial[], metric: string): string {
  const names = Object.keys(trials[0].settings);
  const leaders = rankedTrials(trials)
    .filter(({ dropped }) => !dropped)
    .slice(0, SHOWN_TRIALS);
  return table(
    [...names, findMetric(metric).title],
    leaders.map(({ settings, score }) => [...names.map((name) => String(settings[name])), figureText(score)]),
  );
}

export const tune: Command<'tune'> = async (engine, flags) => {
  const placement = await placementOf(flags);
  await loadForTraining(engine, flags);
  const { search, trials, batch, folds, metric = mainMetric(engine.session.analysis).name } = flags;
  if ((flags.cluster ?? flags.pack) !== undefined && (search ?? 'bayes') === 'bayes' && batch === undefined)
    tell(
      'Each trial waits for the last, so only its folds run side by side. --batch 4 proposes four at a time.',
    );
  const { learner } = engine.session.analysis;
  const { findLearner } = await import('../../../learners/index.ts');
  const over = flags.over
    ? Object.fromEntries(flags.over)
    : declaredSpace(findLearner(learner).settings, search === 'grid');
  const options = { learner, search, over, trials, batch, folds, metric };
  if (flags.pack !== undefined) return packed(engine, 'tune', options, flags.pack);
  const { id, result } = await engine.runs.complete('tune', options, placement);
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
};
