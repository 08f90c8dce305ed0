// A wrapper judges a subset of the features by training on it (Kohavi and John, 1997).
import { mean, sum } from 'd3-array';
import { choiceOf, type Design, designOf } from '../contract/design.ts';
import type { Estimate } from '../contract/performance.ts';
import type { Report } from '../contract/progress.ts';
import { QUICK_LEARNER } from '../contract/runs/features/selection.ts';
import type { FoldSpec } from '../frames/folds.ts';
import type { Frame } from '../frames/frame.ts';
import type { Evaluator, Trial } from '../learners/trials.ts';
import { metricFor } from '../metrics/index.ts';
import { improvement, type Metric } from '../metrics/metric.ts';
import { rankEvents, type Scored } from '../metrics/scored.ts';
import { evaluatorFor, type TrialContext } from '../validation/cross-validate.ts';

/**
 * Every split sees every feature, so that a copy gets no credit for standing in for its original. Without the penalties
 * it overfits a small or noisy sample, and then each added feature seems to do harm.
 */
export function quickBdt(events: number, hasUnit = false): Design {
  // A least gain would depend on the unit of a regression's target.
  const penalties = { l2: Math.sqrt(events) / 2, gain: hasUnit ? 0 : Math.log10(events) };
  return designOf({
    learner: 'bdt',
    settings: { trees: 100, depth: 4, rate: 0.2, subsample: 1, colsample: 1, patience: 0, ...penalties },
  });
}

export interface Wrapper extends Evaluator {
  frame: Frame;
  metric: Metric;
  /** Every subset has this seed, so that their scores differ by the features and not by luck. */
  seed: number;
  trial(features: number[], fold: FoldSpec): Trial;
  /** Gives the events that each trial held out. */
  heldOut(trials: Trial[], report?: Report<never>): Scored[];
}

export function wrapperOf(
  design: Design,
  frame: Frame,
  { seed, metric, delegate }: Omit<TrialContext, 'report'>,
): Wrapper {
  const own = evaluatorFor(frame, { delegate });
  const designFor = (fold: FoldSpec): Design =>
    choiceOf(design).learner === QUICK_LEARNER
      ? quickBdt(own.foldOf(fold).train.length, frame.target.kind === 'values')
      : design;
  const trial: Wrapper['trial'] = (features, fold) => ({ design: designFor(fold), features, fold, seed });
  const heldOut: Wrapper['heldOut'] = (trials, report) => {
    const scored = trials.map((one): Trial => ({ ...one, reads: 'events' }));
    return Array.from(own.evaluate(scored, report), ({ sides }) => sides[0].events);
  };
  return { ...own, frame, metric: metricFor(frame, metric), seed, trial, heldOut };
}

/** Tolerances and prices are in units of the AUC, or are shares of a loss's own `value`. */
export const unitOf = ({ direction }: Metric, value: number): number => (direction > 0 ? 1 : value);

/** Gives the mean of independent estimates. */
export function pooled(estimates: Estimate[]): Estimate {
  return {
    value: mean(estimates, ({ value }) => value) ?? 0,
    error: Math.sqrt(sum(estimates, ({ error }) => error ** 2)) / estimates.length,
  };
}

export function meanEstimate(metric: Metric, folds: Scored[]): Estimate {
  return pooled(folds.map((events) => metric.estimate(rankEvents(events))));
}

/** Gives how much better the first model is than the second, over the same folds. */
export function meanImprovement(metric: Metric, first: Scored[], second: Scored[]): Estimate {
  return pooled(
    first.map((events, fold) => improvement(metric, rankEvents(events), rankEvents(second[fold]))),
  );
}
