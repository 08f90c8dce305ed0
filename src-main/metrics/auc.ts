import type { Estimate } from '../contract/performance.ts';
import { gather, shuffledPositions } from '../kernels/gather.ts';
import { roc } from '../kernels/roc.ts';
import type { Metric } from './metric.ts';
import { type Ranked, rankEvents, type Scored } from './scored.ts';

/**
 * The AUC is the signed, weighted share of signal-background pairs that are in the right order. A tie counts half. Negative
 * weights can take that sum past 0 or 1 by chance, and the share that it estimates cannot be there.
 */
function rankedAuc(ranked: Ranked): number {
  return Math.min(Math.max(roc.rocArea(ranked), 0), 1);
}

export function auc(events: Scored): number {
  return rankedAuc(rankEvents(events));
}

/** Gives a signed sum of the AUCs of models that score the same events, with DeLong's error. */
function sumOfAucs(terms: [sign: number, ranked: Ranked][]): Estimate {
  const { keys } = terms[0][1].events;
  const pulls = new Float64Array(keys.length);
  let value = 0;
  for (const [sign, ranked] of terms) {
    value += sign * rankedAuc(ranked);
    roc.addPulls(ranked.events, ranked.order, ranked, sign, pulls);
  }
  // The kernel joins neighbours with one key, and an event's copies may lie anywhere.
  const byKey = shuffledPositions(keys, 0);
  return { value, error: Math.sqrt(roc.pullVariance(gather(pulls, byKey), gather(keys, byKey))) };
}

export const aucMetric: Metric = {
  name: 'auc',
  title: 'AUC',
  direction: 1,
  perfect: 1,
  chance: 0.5,
  value: rankedAuc,
  estimate: (ranked) => sumOfAucs([[1, ranked]]),
  difference: (first, second) =>
    sumOfAucs([
      [1, first],
      [-1, second],
    ]),
};

export function aucEstimate(events: Scored): Estimate {
  return aucMetric.estimate(rankEvents(events));
}
