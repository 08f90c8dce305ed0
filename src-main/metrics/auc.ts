import type { Estimate } from '../contract/performance.ts';
import { eachCut, type Ranked, rankEvents, type Scored } from './scored.ts';

/** The signed, weighted share of signal-background pairs that are in the right order. A tie counts half. */
export function rankedAuc(ranked: Ranked): number {
  let area = 0;
  let signalAbove = 0;
  let backgroundAbove = 0;
  eachCut(ranked, (signal, background) => {
    area += ((background - backgroundAbove) * (signal + signalAbove)) / 2;
    signalAbove = signal;
    backgroundAbove = background;
  });
  return area / ranked.totals[0] / ranked.totals[1];
}

export function auc(events: Scored): number {
  return rankedAuc(rankEvents(events));
}

/** How far each event, in its original order, pulls the AUC (DeLong, DeLong and Clarke-Pearson, 1988, with weights). */
function influences(ranked: Ranked, area: number): Float64Array {
  const { order, labels, weights, totals } = ranked;
  const influence = new Float64Array(order.length);
  let rank = 0;
  let signalAbove = 0;
  let backgroundAbove = 0;
  eachCut(ranked, (signal, background, end) => {
    const signalPull = (1 - (background + backgroundAbove) / 2 / totals[0] - area) / totals[1];
    const backgroundPull = ((signal + signalAbove) / 2 / totals[1] - area) / totals[0];
    for (; rank < end; rank++)
      influence[order[rank]] = weights[rank] * (labels[rank] ? signalPull : backgroundPull);
    signalAbove = signal;
    backgroundAbove = background;
  });
  return influence;
}

/** An event's candidates, which are neighbours, are not independent, so their pulls add before squaring. */
function errorFrom(influence: Float64Array, keys: Uint32Array): number {
  let variance = 0;
  let pull = 0;
  for (let row = 0; row < influence.length; row++) {
    pull += influence[row];
    if (row + 1 < keys.length && keys[row + 1] === keys[row]) continue;
    variance += pull * pull;
    pull = 0;
  }
  return Math.sqrt(variance);
}

export function aucEstimate(events: Scored, ranked = rankEvents(events)): Estimate {
  const value = rankedAuc(ranked);
  return { value, error: errorFrom(influences(ranked, value), events.keys) };
}

/** The first AUC minus the second. Both score the same events, so the error is far below either's own. */
export function aucDifference(first: Scored, second: Scored): Estimate {
  const [a, b] = [first, second].map((events) => {
    const ranked = rankEvents(events);
    const value = rankedAuc(ranked);
    return { value, influence: influences(ranked, value) };
  });
  const difference = a.influence.map((pull, row) => pull - b.influence[row]);
  return { value: a.value - b.value, error: errorFrom(difference, first.keys) };
}
