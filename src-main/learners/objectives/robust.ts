// Losses that grow only in proportion to a large residual. Their Hessians are those of iteratively reweighted least squares.
import type { Classifier } from '../../contract/model/classifier.ts';
import type { TrainingSet } from '../../frames/frame.ts';
import { thinRows } from '../../frames/sampling.ts';
import { gather } from '../../kernels/gather.ts';
import { uncrossed } from '../../models/link.ts';
import { outputs as outputsOf } from '../../models/score.ts';
import { weightedQuantiles } from '../../numerics/quantiles.ts';
import type { Rows } from '../../numerics/rows.ts';
import { type Objective, type Truths, truthsOf } from './objective.ts';

/** This is 1.345 standard deviations of a Gaussian, at which Huber's estimate is 95% efficient. */
export const HUBER_MEDIANS = 2;
const MAX_SORTED = 100_000;
const SHIFTING_PASSES = 3;

function quantilesIn(events: Truths, all: Rows, quantiles: number[]): number[] {
  const rows = thinRows(all, MAX_SORTED);
  return weightedQuantiles(gather(truthsOf(events), rows), gather(events.weights, rows), quantiles);
}

/** The bend follows the residuals as they shrink (Friedman, 2001). Rounds must be comparable, so it reports the absolute error. */
export const huber: Objective = {
  name: 'huber',
  target: 'regression',
  fused: 'huber',
  robust: true,
  start: (events, rows) => quantilesIn(events, rows, [0.5]),
  loss({ outputs, gradient, hessian, scale }, value, weight) {
    const residual = outputs[0] - value;
    const share = Math.min(1, (HUBER_MEDIANS * scale) / Math.abs(residual));
    gradient[0] = weight * share * residual;
    hessian[0] = Math.abs(weight) * share;
    return weight * Math.abs(residual);
  },
  link: (outputs) => outputs,
};

/** The pinball loss. Its derivatives are multiplied by the scale, so that no setting depends on the target's unit. */
export const quantileLoss = (quantiles: number[]): Objective => ({
  name: 'quantile',
  target: 'regression',
  fused: 'quantile',
  robust: true,
  quantiles,
  start: (events, rows) => quantilesIn(events, rows, quantiles),
  loss({ outputs, gradient, hessian, scale }, value, weight) {
    let loss = 0;
    for (let k = 0; k < outputs.length; k++) {
      const residual = outputs[k] - value;
      const slope = Number(residual > 0) - quantiles[k];
      gradient[k] = weight * scale * slope;
      hessian[k] = (Math.abs(weight) * scale) / (2 * Math.max(Math.abs(residual), scale));
      loss += slope * residual;
    }
    return (weight * loss) / outputs.length;
  },
  link: (outputs) => outputs.toSorted((a, b) => a - b),
});

/**
 * Quantiles hug the events that they were fitted to, and so cover too few fresh ones. Adding these to the outputs puts the
 * right share of the held-out events below each (Romano, Patterson and Candès, 2019).
 */
export function quantileShifts(
  { quantiles = [] }: Objective,
  classifier: Classifier,
  { frame, weights }: TrainingSet,
  heldOut: Rows,
): number[] {
  if (quantiles.length === 0) return [];
  const rows = thinRows(heldOut, MAX_SORTED);
  const [truths, sizes] = [gather(truthsOf(frame), rows), gather(weights, rows)];
  const found = outputsOf(classifier, frame, rows);
  let shifts = quantiles.map(() => 0);
  // What counts is an event's quantiles once sorted, and the shifts can change their order.
  for (let pass = 0; pass < SHIFTING_PASSES; pass++) {
    shifts = uncrossed(found.map((own, k) => own.map((value) => value + shifts[k]))).map((own, k) => {
      const excesses = own.map((value, event) => truths[event] - value);
      return shifts[k] + weightedQuantiles(excesses, sizes, [quantiles[k]])[0];
    });
  }
  return shifts;
}

export function shifted<T extends { intercept?: number; intercepts?: number[] }>(
  model: T,
  shifts: number[],
): T {
  const { intercept = 0, intercepts } = model;
  if (!intercepts) return { ...model, intercept: intercept + shifts[0] };
  return { ...model, intercepts: intercepts.map((own, output) => own + shifts[output]) };
}
