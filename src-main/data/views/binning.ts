import type { Range } from '../../contract/data/views.ts';
import type { Sums } from '../../contract/histogram.ts';
import { type Rows, thinRows } from '../../numerics/rows.ts';
import { inSlices } from '../events/slices.ts';

export interface Axis extends Range {
  bins: number;
}

const ROWS_FOR_RANGE = 4000;
/** The share of the rows at each end that may be left to the edge bin. */
const TAIL = 0.005;

/** Covers the bulk of the values, so that one outlier cannot flatten a plot. Whole numbers get whole bins. */
export function axisFor(values: Float32Array, rows: Rows, bins: number): Axis {
  const presentIn = (some: Rows): Float32Array =>
    Float32Array.from(some, (row) => values[row]).filter((value) => !Number.isNaN(value));
  let sorted = presentIn(thinRows(rows, ROWS_FOR_RANGE));
  if (sorted.length < ROWS_FOR_RANGE / 50) sorted = presentIn(thinRows(rows, 50 * ROWS_FOR_RANGE));
  if (sorted.sort().length === 0) return { low: 0, high: 1, bins };

  const [min, max] = [sorted[0], sorted[sorted.length - 1]];
  const tail = Math.ceil(TAIL * sorted.length);
  const [from, to] = sorted.length < 20 ? [min, max] : [sorted[tail], sorted[sorted.length - 1 - tail]];
  const slack = to > from ? (to - from) / 4 : Infinity;
  const [low, high] = [from - min <= slack ? min : from, max - to <= slack ? max : to];
  if (sorted.every(Number.isInteger) && Math.max(-low, high) < 2 ** 24) {
    const [first, last] = max - min < bins ? [min, max] : [low, high];
    const width = Math.ceil((last - first + 1) / bins);
    const count = Math.ceil((last - first + 1) / width);
    return { low: first - 0.5, high: first - 0.5 + count * width, bins: count };
  }
  const margin = high > low ? 0 : Math.abs(low) / 2;
  return { low: low - margin, high: high + margin, bins };
}

/** The edge bins take the overflow. A missing value gives `bins`, one past the last. */
export function binOf(value: number, low: number, perUnit: number, bins: number): number {
  const position = (value - low) * perUnit;
  if (position < bins) return position > 0 ? position | 0 : 0;
  return position >= bins ? bins - 1 : bins;
}

export const binsPerUnit = ({ low, high, bins }: Axis): number => bins / (high - low);

export async function fill(
  values: Float32Array,
  rows: Rows,
  weights: Float64Array,
  axis: Axis,
): Promise<{ sums: Sums; missing: number }> {
  const { low, bins } = axis;
  const perUnit = binsPerUnit(axis);
  const cells = new Float64Array(3 * (bins + 1));
  await inSlices(0, rows.length, (from, to) => {
    for (let at = from; at < to; at++) {
      const weight = weights[rows[at]];
      const cell = 3 * binOf(values[rows[at]], low, perUnit, bins);
      cells[cell]++;
      cells[cell + 1] += weight;
      cells[cell + 2] += weight * weight;
    }
  });
  const sums = (offset: number): number[] =>
    Array.from({ length: bins }, (_, bin) => cells[3 * bin + offset]);
  return { sums: { rows: sums(0), weight: sums(1), weightSquared: sums(2) }, missing: cells[3 * bins] };
}
