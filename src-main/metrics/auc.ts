import type { Estimate } from '../contract/performance.ts';
import { roc } from '../kernels/roc.ts';
import { type Ranked, rankEvents, type Scored } from './scored.ts';

/**
 * The signed, weighted share of signal-background pairs that are in the right order. A tie counts half. Negative
 * weights can take that sum past 0 or 1 by chance, and the share that it estimates cannot be there.
 */
export function rankedAuc(ranked: Ranked): number {
  return Math.min(Math.max(roc.rocArea(ranked), 0), 1);
}

export function auc(events: Scored): number {
  return rankedAuc(rankEvents(events));
}

/** A signed sum of the AUCs of models that score the same events, with DeLong's error. */
function sumOfAucs(terms: [sign: number, ranked: Ranked][]): Estimate {
  const { keys } = terms[0][1].events;
  const pulls = new Float64Array(keys.length);
  let value = 0;
  for (const [sign, ranked] of terms) {
    value += sign * rankedAuc(ranked);
    roc.addPulls(ranked.events, ranked.order, ranked, sign, pulls);
  }
  return { value, error: Math.sqrt(roc.pullVariance(pulls, keys)) };
}

export function aucEstimate(events: Scored, ranked = rankEvents(events)): Estimate {
  return sumOfAucs([[1, ranked]]);
}

/** The first AUC minus the second. Both score the same events, so the error is far below either's own. */
export function aucDifference(first: Scored, second: Scored, firstRanked = rankEvents(first)): Estimate {
  return sumOfAucs([
    [1, firstRanked],
    [-1, rankEvents(second)],
  ]);
}
