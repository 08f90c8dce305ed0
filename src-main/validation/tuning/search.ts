import { group, mean } from 'd3-array';
import type { Report } from '../../contract/progress.ts';
import type { InputOf } from '../../contract/runs/index.ts';
import { bestTrial, meritOf, type Trial } from '../../contract/runs/tune.ts';
import type { SettingValues } from '../../contract/settings.ts';
import type { Frame } from '../../frames/frame.ts';
import { findLearner } from '../../learners/index.ts';
import { choiceOf } from '../../contract/design.ts';
import { fitDesign } from '../../learners/fit.ts';
import { evaluator, sharedFit } from '../../learners/trials.ts';
import { metricFor } from '../../metrics/index.ts';
import type { Metric } from '../../metrics/metric.ts';
import type { Expectation } from '../../metrics/scored.ts';
import { foldTrials } from '../cross-validate.ts';
import { proposeAtRandom, proposeByImprovement } from './proposals.ts';
import { gridOf, settingsAt, spaceOf, variantOf, withFixedRounds } from './space.ts';

/** A stored trial has its place in the unit cube, which a grid has no use for. */
export interface StoredTrial extends Trial {
  point?: number[];
}

export interface SearchContext {
  seed: number;
  report: Report<Trial>;
  /** These are from an earlier attempt at this search, and `store` keeps new ones. */
  finished: StoredTrial[];
  store(trials: StoredTrial[]): void;
  expectation?: Expectation;
}

/**
 * Trials share their folds, so the gap to the best on the same folds is far less noisy than a score. One that
 * trails by a tenth of the best's shortfall from perfect, and by twice the folds' scatter, does not catch up.
 */
function isHopeless(folds: number[], best: Trial | undefined, { direction, perfect }: Metric): boolean {
  if (!best) return false;
  const own = mean(folds) ?? 0;
  const gap = direction * ((mean(best.folds.slice(0, folds.length)) ?? 0) - own);
  const scatter = (Math.max(...best.folds) - Math.min(...best.folds)) / 2;
  const shortfall = Math.abs(perfect - best.score);
  return (
    direction * (best.score - own) > 0 &&
    gap > Math.max(0.1 * shortfall, 2 * scatter) / Math.sqrt(folds.length)
  );
}

export function search(
  frame: Frame,
  input: InputOf<'tune'>,
  { seed, report, finished, store, expectation }: SearchContext,
): Trial[] {
  const { over, design } = input;
  const metric = metricFor(frame, input.metric);
  const declarations = findLearner(choiceOf(design).learner).settings;
  const space = spaceOf(declarations, over, input.search === 'grid');
  const { evaluate } = evaluator(fitDesign, frame);
  const folds = foldTrials(design, input.folds, seed);
  const complete = (settings: SettingValues): SettingValues => withFixedRounds(design, settings);
  const grid = input.search === 'grid' ? gridOf(space, input.trials).map(complete) : null;
  const total = grid?.length ?? input.trials;
  const trials: StoredTrial[] = [];

  const record = (done: StoredTrial[]): void => {
    for (const trial of done)
      report({
        fraction: trials.push(trial) / total,
        message: `${trials.length} of ${total} trials`,
        point: trial,
      });
  };

  /** The variants differ only in their number of trees, so one fit of each fold serves them all. */
  const attempt = (variants: SettingValues[], point?: number[]): void => {
    const best = bestTrial(trials);
    const results = variants.map(() => ({ scores: [] as number[], aucs: [] as number[] }));
    const batch = folds.flatMap((trial) =>
      variants.map((settings) => ({
        ...trial,
        design: variantOf(design, settings),
        metrics: frame.target.kind === 'values' ? [metric.name] : [metric.name, 'auc'],
        expectation,
      })),
    );
    for (const { index, sides } of evaluate(batch)) {
      const [score, auc] = sides[0].values;
      results[index % variants.length].scores.push(score);
      results[index % variants.length].aucs.push(auc);
      const endsFold = (index + 1) % variants.length === 0;
      if (endsFold && results.every(({ scores }) => isHopeless(scores, best, metric))) break;
    }
    const done = results.map(({ scores, aucs }, variant) => ({
      settings: variants[variant],
      score: mean(scores) ?? 0,
      auc: mean(aucs),
      folds: scores,
      dropped: scores.length < folds.length,
      ...(metric.direction < 0 && { minimised: true }),
      point,
    }));
    store(done);
    record(done);
  };
  const isNew = (settings: SettingValues): boolean =>
    !trials.some((trial) => JSON.stringify(trial.settings) === JSON.stringify(settings));

  record(finished);
  if (grid) {
    const groups = group(grid.filter(isNew), (settings) =>
      sharedFit({ design: variantOf(design, settings) }),
    );
    for (const variants of groups.values()) attempt(variants);
    return trials;
  }
  const propose = input.search === 'bayes' ? proposeByImprovement : proposeAtRandom;
  while (trials.length < total) {
    const observed = trials.map((trial) => ({ point: trial.point ?? [], score: meritOf(trial) }));
    const point = propose(observed, space.length, seed).find((candidate) =>
      isNew(complete(settingsAt(space, candidate))),
    );
    // A small space of whole numbers and lists runs out.
    if (!point) break;
    attempt([complete(settingsAt(space, point))], point);
  }
  return trials;
}
