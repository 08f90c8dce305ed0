// Training and scoring on a subset of the features, which every wrapper does over and over.
import { mean, sum } from 'd3-array';
import { designOf, type LearnerChoice } from '../contract/design.ts';
import type { Classifier } from '../contract/model/classifier.ts';
import type { Estimate } from '../contract/performance.ts';
import { QUICK_LEARNER } from '../contract/runs/features/selection.ts';
import { type Frame, selectColumns } from '../frames/frame.ts';
import { fitDesign } from '../learners/fit.ts';
import { aucDifference, aucEstimate } from '../metrics/auc.ts';
import type { Scored } from '../metrics/scored.ts';
import type { Fold } from '../frames/folds.ts';
import type { Rows } from '../numerics/rows.ts';
import { scoreRows } from '../validation/cross-validate.ts';

/**
 * Every split sees every feature, so that a copy gets no credit for standing in for its original. Without the penalties
 * it overfits a small or noisy sample, and then each added feature seems to do harm.
 */
function quickBdt(events: number): LearnerChoice {
  const penalties = { l2: Math.sqrt(events) / 2, gain: Math.log10(events) };
  return {
    learner: 'bdt',
    settings: { trees: 100, depth: 4, rate: 0.2, subsample: 1, colsample: 1, patience: 0, ...penalties },
  };
}

export interface Trials {
  frame: Frame;
  model: LearnerChoice;
  /** The same for every subset, so that their scores differ by the features and not by luck. */
  seed: number;
}

export function fitSubset({ frame, model, seed }: Trials, subset: number[], rows: Rows): Classifier {
  const choice = model.learner === QUICK_LEARNER ? quickBdt(rows.length) : model;
  return fitDesign(designOf(choice), selectColumns(frame, subset), rows, { seed, report: () => undefined })
    .classifier;
}

export function trySubset(trials: Trials, subset: number[], { train, heldOut }: Fold): Scored {
  return scoreRows(fitSubset(trials, subset, train), selectColumns(trials.frame, subset), heldOut);
}

/** The mean of independent estimates. */
export function pooled(estimates: Estimate[]): Estimate {
  return {
    value: mean(estimates, ({ value }) => value) ?? 0,
    error: Math.sqrt(sum(estimates, ({ error }) => error ** 2)) / estimates.length,
  };
}

export function meanAuc(folds: Scored[]): Estimate {
  return pooled(folds.map((events) => aucEstimate(events)));
}

export function meanDifference(first: Scored[], second: Scored[]): Estimate {
  return pooled(first.map((events, fold) => aucDifference(events, second[fold])));
}
