// Metrics that are the weighted mean of a loss, for several classes and for regression.
import { sum } from 'd3-array';
import type { Estimate } from '../contract/performance.ts';
import { classWeights } from '../frames/classes.ts';
import { gather, shuffledPositions } from '../kernels/gather.ts';
import { roc } from '../kernels/roc.ts';
import { logProbabilities, uncrossed } from '../models/link.ts';
import type { Metric } from './metric.ts';
import type { Scored } from './scored.ts';

/** A figure, and how far each event pulls it. Errors come from the pulls, so an event's copies count once. */
interface Pulled {
  value: number;
  pulls: Float64Array;
}

export function predictionIn({ prediction }: Scored): NonNullable<Scored['prediction']> {
  if (!prediction) throw new Error("A loss needs the model's outputs and the events' truths.");
  return prediction;
}

function pulledMean(terms: Float64Array, weights: Float64Array): Pulled {
  let [total, weighted] = [0, 0];
  for (let event = 0; event < terms.length; event++) {
    total += weights[event];
    weighted += weights[event] * terms[event];
  }
  const value = weighted / total;
  return { value, pulls: terms.map((term, event) => (weights[event] * (term - value)) / total) };
}

function estimateOf({ value, pulls }: Pulled, keys: Uint32Array): Estimate {
  const byKey = shuffledPositions(keys, 0);
  return { value, error: Math.sqrt(roc.pullVariance(gather(pulls, byKey), gather(keys, byKey))) };
}

/** The weighted mean of a term for each event. */
export const meanOf = (terms: Float64Array, { weights, keys }: Pick<Scored, 'weights' | 'keys'>): Estimate =>
  estimateOf(pulledMean(terms, weights), keys);

export function residualsOf(events: Scored): Float64Array {
  const { truths } = predictionIn(events);
  return events.margins.map((value, event) => value - truths[event]);
}

/** The weights with which each class adds up to 1. */
export function balancedWeights(events: Scored): Float64Array {
  const { outputs, truths } = predictionIn(events);
  const target = { kind: 'classes', count: Math.max(outputs.length, 2) };
  const totals = classWeights({ target, labels: truths as Uint8Array, weights: events.weights });
  return events.weights.map((weight, event) => weight / totals[truths[event]]);
}

export interface Loss extends Metric {
  /** A loss needs no ranking. */
  of(events: Scored): Estimate;
  /** The same without the error. */
  mean(events: Scored): number;
}

function loss(
  description: Pick<Metric, 'name' | 'title' | 'targets'>,
  pulled: (events: Scored) => Pulled,
): Loss {
  const of = (events: Scored): Estimate => estimateOf(pulled(events), events.keys);
  return {
    ...description,
    direction: -1,
    perfect: 0,
    of,
    mean: (events) => pulled(events).value,
    value: ({ events }) => pulled(events).value,
    estimate: ({ events }) => of(events),
    difference(first, second) {
      const [a, b] = [pulled(first.events), pulled(second.events)];
      const pulls = a.pulls.map((pull, event) => pull - b.pulls[event]);
      return estimateOf({ value: a.value - b.value, pulls }, first.events.keys);
    },
  };
}

/** Each class counts equally, as in training, so guessing among K loses ln K. */
export const logLossMetric = loss(
  { name: 'log-loss', title: 'Log-loss', targets: ['binary', 'multiclass'] },
  (events) => {
    const { outputs, truths } = predictionIn(events);
    const logs = logProbabilities(outputs);
    const terms = logs[0].map((_, event) => -logs[truths[event]][event]);
    return pulledMean(terms, balancedWeights(events));
  },
);

export const rmseMetric = loss({ name: 'rmse', title: 'RMSE', targets: ['regression'] }, (events) => {
  const squares = residualsOf(events).map((residual) => residual ** 2);
  const { value, pulls } = pulledMean(squares, events.weights);
  // Negative weights can take a mean of squares below 0.
  const root = Math.sqrt(Math.max(value, 0));
  return { value: root, pulls: pulls.map((pull) => (root > 0 ? pull / (2 * root) : 0)) };
});

export const maeMetric = loss({ name: 'mae', title: 'MAE', targets: ['regression'] }, (events) =>
  pulledMean(residualsOf(events).map(Math.abs), events.weights),
);

/** The mean over the quantiles. A model that predicts none is taken to predict the median. */
export const pinballMetric = loss(
  { name: 'pinball', title: 'Pinball loss', targets: ['regression'] },
  (events) => {
    const { outputs, truths, quantiles = [0.5] } = predictionIn(events);
    const sorted = uncrossed(outputs);
    const terms = sorted[0].map((_, event) =>
      sum(quantiles, (quantile, k) => {
        const excess = truths[event] - sorted[k][event];
        return (excess * (quantile - Number(excess < 0))) / quantiles.length;
      }),
    );
    return pulledMean(terms, events.weights);
  },
);
