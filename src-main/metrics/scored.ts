import { bisector } from 'd3-array';
import type { Evaluation } from '../contract/analysis.ts';
import type { SampleName } from '../contract/groups.ts';
import { sidesOf } from '../frames/classes.ts';
import type { Frame } from '../frames/frame.ts';
import { gather } from '../kernels/gather.ts';
import { type Roc, roc } from '../kernels/roc.ts';
import { argsort } from '../kernels/sort.ts';
import type { StratumSums } from '../kernels/strata.ts';
import type { Rows } from '../numerics/rows.ts';

/** What some events stand for, whatever share of their samples they are and however they were weighted for training. */
export interface Expectation {
  /** The names that the events' samples index. */
  names: SampleName[];
  /** Each stratum's physical weight in the whole analysis. */
  totals: Pick<StratumSums, 'weight' | 'absolute'>[];
  evaluation: Evaluation;
  /** Where yields are counted in a window, what each event counts for there. */
  factors?: Float64Array;
}

/** Events with the margins that a model gave them, all in one order. */
export interface Scored extends Pick<Frame, 'labels' | 'weights' | 'samples' | 'keys'> {
  margins: Float64Array;
  /** All the model's outputs, and each event's class or value. A loss needs them. */
  prediction?: { outputs: Float64Array[]; truths: Uint8Array | Float32Array; quantiles?: number[] };
  /** A metric of yields needs it. */
  expectation?: Expectation;
}

/** `margins` has one element for each of `rows`, or else for each row of the frame. */
export function scoredEvents(frame: Frame, margins: Float64Array, rows?: Rows): Scored {
  const pick = <T extends NodeJS.TypedArray>(values: T): T => (rows ? gather(values, rows) : values);
  const { labels, weights, samples, keys } = frame;
  return {
    margins,
    labels: sidesOf(frame, pick(labels)),
    weights: pick(weights),
    samples: pick(samples),
    keys: pick(keys),
  };
}

export const outputsIn = ({ prediction, margins }: Scored): Float64Array[] =>
  prediction?.outputs ?? [margins];

/** Gives the unweighted share of the events that are on their own side of a score of 0.5. */
export function accuracy({ margins, labels }: Scored): number {
  let right = 0;
  for (let row = 0; row < labels.length; row++) right += Number(margins[row] >= 0 === (labels[row] === 1));
  return right / labels.length;
}

/** Sorting once serves every metric. */
export interface Ranked extends Roc {
  events: Scored;
  /** The position among `events` of each rank. */
  order: Rows;
}

export function rankEvents(events: Scored, order: Rows = argsort(events.margins).reverse()): Ranked {
  const [margins, signal, background] = [0, 1, 2].map(() => new Float64Array(order.length));
  const ranked = { events, order, margins, signal, background };
  roc.traceRoc(events, order, ranked);
  return ranked;
}

const descending = bisector((margin: number, cut: number) => cut - margin);

/** How many events have a margin at or above the cut. */
export function countPassing({ margins }: Ranked, cut: number): number {
  return descending.right(margins, cut);
}
