// A discriminant turns a model of K classes into one score and two classes, which is all that metrics and cuts know.
import type { Frame } from '../frames/frame.ts';
import type { Rows } from '../numerics/rows.ts';
import { type Scored, scoredEvents } from './scored.ts';

/** Each side has a weight for every class. The margin is the log of the ratio of their weighted sums of probabilities. */
export interface Discriminant {
  signal: number[];
  background: number[];
}

/** Gives log Σ weight × exp(logit), taken about the largest term so that nothing overflows. */
function logSumExp(logits: Float64Array[], weights: number[]): Float64Array {
  const classes = weights.flatMap((weight, label) => (weight > 0 ? label : []));
  return logits[0].map((_, event) => {
    let [max, sum] = [-Infinity, 0];
    for (const label of classes) max = Math.max(max, logits[label][event]);
    for (const label of classes) sum += weights[label] * Math.exp(logits[label][event] - max);
    return max + Math.log(sum);
  });
}

/**
 * `logits` are a model's outputs for `rows`. One output is already a margin, and by default K outputs set class 1
 * against the rest. Events of a class that is on neither side get no weight.
 */
export function project(logits: Float64Array[], frame: Frame, rows: Rows, given?: Discriminant): Scored {
  const events = scoredEvents(frame, logits[0], rows);
  if (logits.length === 1) return events;
  const { signal, background } = given ?? {
    signal: logits.map((_, label) => Number(label === 1)),
    background: logits.map((_, label) => Number(label !== 1)),
  };
  const [above, below] = [signal, background].map((weights) => logSumExp(logits, weights));
  const { labels, weights } = events;
  return {
    ...events,
    margins: above.map((value, event) => value - below[event]),
    labels: labels.map((label) => Number(signal[label] > 0)),
    weights: weights.map((weight, event) =>
      signal[labels[event]] + background[labels[event]] > 0 ? weight : 0,
    ),
  };
}
