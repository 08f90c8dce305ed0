import { range } from 'd3-array';
import type { Range } from '../../contract/data/views.ts';
import type { Sums } from '../../contract/histogram.ts';
import { type Rows, thinRows } from '../../numerics/rows.ts';
import { rangeOf } from '../events/profile.ts';
import { inSlices } from '../events/slices.ts';

export interface Axis extends Range {
  bins: number;
}

/** Each row's weight, and which of the histograms it goes in. */
export interface Filling {
  weights: Float64Array;
  series: Uint8Array | Uint32Array;
  seriesCount: number;
}

const ROWS_FOR_RANGE = 2000;
/** The share of the rows at each end that may be left to the edge bin. */
const TAIL = 0.005;

function presentValues(values: Float32Array, rows: Rows): Float32Array {
  const present = new Float32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++)
    if (!Number.isNaN(values[rows[at]])) present[count++] = values[rows[at]];
  return present.subarray(0, count);
}

/** Covers the bulk of the values, so that one outlier cannot flatten a plot. Whole numbers get whole bins. */
export function axisFor(values: Float32Array, rows: Rows, bins: number): Axis {
  let sorted = presentValues(values, thinRows(rows, ROWS_FOR_RANGE));
  if (sorted.length < ROWS_FOR_RANGE / 50)
    sorted = presentValues(values, thinRows(rows, 50 * ROWS_FOR_RANGE));
  // A rare flag is easily missed, and one bin must mean that the column is constant.
  if (sorted.sort().at(0) === sorted.at(-1)) {
    const { min, max } = rangeOf(values, rows);
    sorted = Float32Array.from(min <= max ? [min, max] : []);
  }
  if (sorted.length === 0) return { low: 0, high: 1, bins };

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

/** Three sums for each bin of each series, and one more bin for the missing values. */
function accumulate(
  cells: Float64Array,
  values: Float32Array,
  rows: Rows,
  { weights, series }: Filling,
  axis: Axis,
): void {
  // Converting once, before the loop, halves its time.
  const low = +axis.low;
  const perUnit = +binsPerUnit(axis);
  const bins = axis.bins | 0;
  const stride = (bins + 1) | 0;
  for (let at = 0, count = rows.length; at < count; at++) {
    const row = rows[at];
    const weight = weights[row];
    const cell = Math.imul(3, (Math.imul(series[row], stride) + binOf(values[row], low, perUnit, bins)) | 0);
    cells[cell]++;
    cells[cell + 1] += weight;
    cells[cell + 2] += weight * weight;
  }
}

/** Fills every series in one pass. */
export async function fill(
  values: Float32Array,
  rows: Rows,
  filling: Filling,
  axis: Axis,
): Promise<{ sums: Sums; missing: number }[]> {
  const stride = 3 * (axis.bins + 1);
  const cells = new Float64Array(filling.seriesCount * stride);
  await inSlices(0, rows.length, (from, to) =>
    accumulate(cells, values, rows.subarray(from, to), filling, axis),
  );
  return range(filling.seriesCount).map((series) => {
    const sums = (offset: number): number[] =>
      range(axis.bins).map((bin) => cells[series * stride + 3 * bin + offset]);
    return {
      sums: { rows: sums(0), weight: sums(1), weightSquared: sums(2) },
      missing: cells[(series + 1) * stride - 3],
    };
  });
}
