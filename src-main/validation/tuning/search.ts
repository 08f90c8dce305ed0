import { group, mean } from 'd3-array';
import type { Report } from '../../contract/progress.ts';
import type { InputOf } from '../../contract/runs/index.ts';
import { bestTrial, type Trial } from '../../contract/runs/tune.ts';
import type { SettingValues } from '../../contract/settings.ts';
import type { Frame } from '../../frames/frame.ts';
import { findLearner } from '../../learners/index.ts';
import { rankedAuc } from '../../metrics/auc.ts';
import { rankEvents, scoredEvents } from '../../metrics/scored.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { repeatedFolds } from '../cross-validate.ts';
import { fitVariants, sharedFit, withFixedRounds } from '../variants.ts';
import { tuningMetrics } from './metrics.ts';
import { proposeAtRandom, proposeByImprovement } from './proposals.ts';
import { gridOf, settingsAt, spaceOf } from './space.ts';

/** A trial with its place in the unit cube, which a grid has no use for. */
export interface StoredTrial extends Trial {
  point?: number[];
}

export interface SearchContext {
  seed: number;
  report: Report<Trial>;
  /** The trials of an earlier attempt at this search, and where to keep new ones. */
  finished: StoredTrial[];
  store(trials: StoredTrial[]): void;
}

/**
 * Trials share their folds, so the gap to the best on the same folds is far less noisy than a score. One that
 * trails by a tenth of the best's shortfall from 1, and by twice the folds' scatter, does not catch up.
 */
function isHopeless(folds: number[], best: Trial | undefined): boolean {
  if (!best) return false;
  const own = mean(folds) ?? 0;
  const gap = (mean(best.folds.slice(0, folds.length)) ?? 0) - own;
  const scatter = (Math.max(...best.folds) - Math.min(...best.folds)) / 2;
  return own < best.score && gap > Math.max(0.1 * (1 - best.score), 2 * scatter) / Math.sqrt(folds.length);
}

export function search(
  frame: Frame,
  input: InputOf<'tune'>,
  { seed, report, finished, store }: SearchContext,
): Trial[] {
  const { choice, over, metric } = input;
  const declarations = findLearner(choice.learner).settings;
  const space = spaceOf(declarations, over, input.search === 'grid');
  const folds = repeatedFolds(frame, input.folds, seed);
  const complete = (settings: SettingValues): SettingValues => withFixedRounds(choice, settings);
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
    for (const [index, fold] of folds.entries()) {
      const context = { seed: deriveSeed(seed, 'fold', index), report: () => undefined };
      const [heldOut] = fitVariants(choice, variants, frame, fold.train, [fold.heldOut], context);
      heldOut.forEach((margins, variant) => {
        const ranked = rankEvents(scoredEvents(frame, margins, fold.heldOut));
        results[variant].scores.push(tuningMetrics[metric](ranked));
        results[variant].aucs.push(rankedAuc(ranked));
      });
      if (results.every(({ scores }) => isHopeless(scores, best))) break;
    }
    const done = results.map(({ scores, aucs }, variant) => ({
      settings: variants[variant],
      score: mean(scores) ?? 0,
      auc: mean(aucs) ?? 0,
      folds: scores,
      dropped: scores.length < folds.length,
      point,
    }));
    store(done);
    record(done);
  };
  const isNew = (settings: SettingValues): boolean =>
    !trials.some((trial) => JSON.stringify(trial.settings) === JSON.stringify(settings));

  record(finished);
  if (grid) {
    for (const variants of group(grid.filter(isNew), (settings) => sharedFit(choice, settings)).values())
      attempt(variants);
    return trials;
  }
  const propose = input.search === 'bayes' ? proposeByImprovement : proposeAtRandom;
  while (trials.length < total) {
    const observed = trials.map(({ point = [], score }) => ({ point, score }));
    const point = propose(observed, space.length, seed).find((candidate) =>
      isNew(complete(settingsAt(space, candidate))),
    );
    // A small space of whole numbers and lists runs out.
    if (!point) break;
    attempt([complete(settingsAt(space, point))], point);
  }
  return trials;
}
