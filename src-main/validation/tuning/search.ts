import { group, mean } from 'd3-array';
import type { Report } from '../../contract/progress.ts';
import type { InputOf } from '../../contract/runs/index.ts';
import { bestTrial, meritOf, type Trial } from '../../contract/runs/tune.ts';
import type { SettingValues } from '../../contract/settings.ts';
import type { Frame } from '../../frames/frame.ts';
import { findLearner } from '../../learners/index.ts';
import { choiceOf } from '../../contract/design.ts';
import { type Delegate, sharedFit, type Trial as Fit } from '../../learners/trials.ts';
import { metricFor } from '../../metrics/index.ts';
import type { Metric } from '../../metrics/metric.ts';
import type { Expectation } from '../../metrics/scored.ts';
import { evaluatorFor, foldTrials } from '../cross-validate.ts';
import { openingCount, proposeAtRandom, proposeByImprovement } from './proposals.ts';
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
  delegate?: Delegate;
}

/** The variants differ only in their number of trees, so one fit of each fold serves them all. */
interface Attempt {
  variants: SettingValues[];
  point?: number[];
}

const textOf = ({ settings }: Pick<Trial, 'settings'>): string => JSON.stringify(settings);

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
  { seed, report, finished, store, expectation, delegate }: SearchContext,
): Trial[] {
  const { over, design } = input;
  const metric = metricFor(frame, input.metric);
  const declarations = findLearner(choiceOf(design).learner).settings;
  const space = spaceOf(declarations, over, input.search === 'grid');
  const { evaluate, foresee } = evaluatorFor(frame, { delegate });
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

  const fitsOf = (variants: SettingValues[]): Fit[] =>
    folds.flatMap((trial, fold) =>
      variants.map((settings) => ({
        ...trial,
        design: variantOf(design, settings),
        metrics: frame.target.kind === 'values' ? [metric.name] : [metric.name, 'auc'],
        expectation,
        reads: 'values',
        message: `Fold ${fold + 1} of the trial ${Object.entries(variants[0])
          .map((pair) => pair.join('='))
          .join(' ')}`,
      })),
    );

  const attempt = ({ variants, point }: Attempt): void => {
    const best = bestTrial(trials);
    const results = variants.map(() => ({ scores: [] as number[], aucs: [] as number[] }));
    for (const { index, sides } of evaluate(fitsOf(variants))) {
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

  /** A cluster does every fold of a round at once. They are read in turn, so the same trials are dropped as here. */
  const attemptAll = (round: Attempt[]): void => {
    foresee(round.flatMap(({ variants }) => fitsOf(variants)));
    round.forEach(attempt);
  };

  record(finished);
  if (grid) {
    const done = new Set(trials.map(textOf));
    const groups = group(
      grid.filter((settings) => !done.has(textOf({ settings }))),
      (settings) => sharedFit({ design: variantOf(design, settings) }),
    );
    attemptAll(Array.from(groups.values(), (variants) => ({ variants })));
    return trials;
  }

  const isBayesian = input.search === 'bayes';
  const propose = isBayesian ? proposeByImprovement : proposeAtRandom;
  /** The trials from `start` up to `end`, which are proposed from the scores of those before `start` alone. */
  const roundOf = (start: number, end: number): Attempt[] => {
    const earlier = trials.slice(0, start);
    const observed = earlier.map((trial) => ({ point: trial.point ?? [], score: meritOf(trial) }));
    const tried = new Set(earlier.map(textOf));
    const round: Required<Attempt>[] = [];
    while (start + round.length < end) {
      const pending = round.map(({ point }) => point);
      const point = propose(observed, space.length, seed, pending).find(
        (candidate) => !tried.has(textOf({ settings: complete(settingsAt(space, candidate)) })),
      );
      // A small space of whole numbers and lists runs out.
      if (!point) break;
      const settings = complete(settingsAt(space, point));
      tried.add(textOf({ settings }));
      round.push({ variants: [settings], point });
    }
    return round;
  };
  // The rounds start at the same places after a stop, so a search resumes to the same end.
  for (let start = 0, size = isBayesian ? openingCount(space.length) : total; start < total;) {
    const end = Math.min(start + size, total);
    if (trials.length < end) attemptAll(roundOf(start, end).slice(trials.length - start));
    if (trials.length < end) break;
    [start, size] = [end, input.batch ?? 1];
  }
  return trials;
}
