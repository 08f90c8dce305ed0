import type { Frame } from '../frames/frame.ts';
import { argsort } from '../kernels/sort.ts';
import type { Rows } from '../numerics/rows.ts';

/** Events with the margins that a model gave them, all in one order. */
export interface Scored extends Pick<Frame, 'labels' | 'weights' | 'samples' | 'keys'> {
  margins: Float64Array;
}

type NumberArray = Uint8Array | Uint16Array | Uint32Array | Float32Array | Float64Array;

export function gather<T extends NumberArray>(values: T, rows: Rows): T {
  const gathered = new (values.constructor as new (length: number) => T)(rows.length);
  for (let position = 0; position < rows.length; position++) gathered[position] = values[rows[position]];
  return gathered;
}

/** `margins` has one element for each of `rows`, or else for each row of the frame. */
export function scoredEvents(frame: Frame, margins: Float64Array, rows?: Rows): Scored {
  const pick = <T extends NumberArray>(values: T): T => (rows ? gather(values, rows) : values);
  const { labels, weights, samples, keys } = frame;
  return { margins, labels: pick(labels), weights: pick(weights), samples: pick(samples), keys: pick(keys) };
}

type Weighted = Pick<Scored, 'labels' | 'weights'>;

/** The sums of weights of background and signal, indexed by label, over `rows` or else over all. */
export function classWeights({ labels, weights }: Weighted, rows?: Rows): Float64Array {
  const totals = new Float64Array(2);
  for (let position = 0; position < (rows ?? labels).length; position++) {
    const row = rows ? rows[position] : position;
    totals[labels[row]] += weights[row];
  }
  return totals;
}

export function hasBothClasses(events: Weighted, rows?: Rows): boolean {
  return classWeights(events, rows).every((total) => total > 0);
}

/** Events from the highest margin down. Sorting once serves every metric. */
export interface Ranked extends Omit<Scored, 'keys'> {
  /** The original position of each event. */
  order: Rows;
  totals: Float64Array;
}

export function rankEvents(events: Scored): Ranked {
  const order = argsort(events.margins).reverse();
  return {
    order,
    margins: gather(events.margins, order),
    labels: gather(events.labels, order),
    weights: gather(events.weights, order),
    samples: gather(events.samples, order),
    totals: classWeights(events),
  };
}

/** Calls `visit` at each distinct margin, from the top, with the weights at or above it and the rank after it. */
export function eachCut(
  { margins, labels, weights }: Ranked,
  visit: (signal: number, background: number, end: number) => void,
): void {
  let signal = 0;
  let background = 0;
  for (let rank = 0; rank < margins.length; rank++) {
    signal += labels[rank] * weights[rank];
    background += (1 - labels[rank]) * weights[rank];
    if (rank + 1 === margins.length || margins[rank + 1] !== margins[rank])
      visit(signal, background, rank + 1);
  }
}
