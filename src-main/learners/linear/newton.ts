import type { Linear } from '../../contract/model/predictors.ts';
import type { CurvePoint, Report } from '../../contract/progress.ts';
import { crossProducts } from '../../kernels/matrix.ts';
import { linearMargins } from '../../models/predictors.ts';
import { dot } from '../../numerics/pca.ts';
import { squareOf } from '../preprocessing/moments.ts';
import { type Events, WRONG_SIDE_LIMIT } from '../training-set.ts';
import { solveRidged } from './solve.ts';

/** A convex loss of an event's lead: its margin, with the sign that makes right answers positive. */
export interface Loss {
  value(lead: number): number;
  slope(lead: number): number;
  /** In terms of the slope, which is at hand. */
  curvature(slope: number): number;
}

export const logLoss: Loss = {
  value: (lead) => Math.log1p(Math.exp(-Math.abs(lead))) + Math.max(-lead, 0),
  slope: (lead) => -1 / (1 + Math.exp(lead)),
  curvature: (slope) => -slope * (1 + slope),
};

export const squaredHinge: Loss = {
  value: (lead) => Math.max(1 - lead, 0) ** 2,
  slope: (lead) => -2 * Math.max(1 - lead, 0),
  curvature: (slope) => (slope < 0 ? 2 : 0),
};

const MOST_ROUNDS = 100;
/** The gain in mean loss below which another round is not worth its pass over the events. */
const TOLERANCE = 1e-7;
const SHORTEST_STEP = 1e-4;

export function totalLoss(loss: Loss, { labels, weights }: Events, margins: Float64Array): number {
  let total = 0;
  for (let event = 0; event < margins.length; event++) {
    const lead = (2 * labels[event] - 1) * margins[event];
    total += weights[event] * loss.value(weights[event] < 0 ? Math.max(lead, -WRONG_SIDE_LIMIT) : lead);
  }
  return total;
}

/** The intercept is the last parameter. */
function linearOf(parameters: number[]): Linear {
  return {
    kind: 'linear',
    coefficients: parameters.slice(0, -1),
    intercept: parameters[parameters.length - 1],
  };
}

/** Newton's step, and the fall in the objective that a straight line along it would give. */
function newtonStep(
  loss: Loss,
  events: Events,
  margins: Float64Array,
  parameters: number[],
  penalty: number,
): { step: number[]; fall: number } {
  const { labels, weights } = events;
  const slopes = new Float64Array(margins.length);
  const curvatures = new Float32Array(margins.length);
  for (let event = 0; event < margins.length; event++) {
    const side = 2 * labels[event] - 1;
    const lead = side * margins[event];
    const slope = weights[event] < 0 && lead < -WRONG_SIDE_LIMIT ? 0 : loss.slope(lead);
    slopes[event] = weights[event] * side * slope;
    curvatures[event] = weights[event] * loss.curvature(slope);
  }
  const inputs = [...events.inputs, new Float32Array(margins.length).fill(1)];
  const descent = inputs.map(
    (values, input) =>
      -dot(values, slopes) - (input < events.inputs.length ? penalty * parameters[input] : 0),
  );
  const solve = (own: Float32Array): number[] | null =>
    solveRidged(squareOf(crossProducts(inputs, { weights: own })), penalty, descent);
  // Negative weights can bend the loss the wrong way. Without their sign the step is shorter, but still downhill.
  const step =
    solve(curvatures) ?? solve(curvatures.map(Math.abs)) ?? descent.map((value) => value / margins.length);
  return { step, fall: dot(step, descent) };
}

/** Minimises the weighted sum of losses plus penalty/2 × the squared coefficients. */
export function fitLinear(loss: Loss, events: Events, penalty: number, report?: Report<CurvePoint>): Linear {
  const total = events.weights.reduce((sum, weight) => sum + weight, 0);
  const at = (parameters: number[]): { parameters: number[]; margins: Float64Array; objective: number } => {
    const margins = linearMargins(linearOf(parameters), events.inputs);
    const size = dot(parameters, parameters, events.inputs.length);
    return { parameters, margins, objective: totalLoss(loss, events, margins) + (penalty / 2) * size };
  };

  let best = at(new Array<number>(events.inputs.length + 1).fill(0));
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const { parameters, margins, objective } = best;
    const { step, fall } = newtonStep(loss, events, margins, parameters, penalty);
    for (let length = 1; length > SHORTEST_STEP && best.objective === objective; length /= 2) {
      const next = at(parameters.map((value, index) => value + length * step[index]));
      if (next.objective < objective) best = next;
    }
    report?.({ fraction: null, point: { round, trainLoss: best.objective / total, validationLoss: null } });
    if (Math.min(fall, objective - best.objective) < TOLERANCE * total) break;
  }
  return linearOf(best.parameters);
}
