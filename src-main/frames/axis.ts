// The range of a column's values, and an axis to draw them on.
import type { Axis } from '../kernels/events.ts';
import type { Rows } from '../numerics/rows.ts';
import { thinRows } from './sampling.ts';

const ROWS_FOR_RANGE = 2000;
/** This share of the rows at each end may be left to the edge bin. */
const TAIL = 0.005;

const ROUND_WIDTHS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15];

/** `share` is that of the rows that have a value. */
export function rangeOf(values: Float32Array, rows: Rows): { min: number; max: number; share: number } {
  let [min, max, present] = [Infinity, -Infinity, 0];
  for (let at = 0; at < rows.length; at++) {
    const value = values[rows[at]];
    if (value < min) min = value;
    if (value > max) max = value;
    if (!Number.isNaN(value)) present++;
  }
  return { min, max, share: present / rows.length };
}

/** Sorts the values at the rows, less those that are missing. */
export function sortedAt(values: Float32Array, rows: Rows): Float32Array {
  const present = new Float32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++)
    if (!Number.isNaN(values[rows[at]])) present[count++] = values[rows[at]];
  return present.subarray(0, count).sort();
}

/** Finds the narrowest bins of a round width of which `maxBins` cover the range. */
function roundAxis(low: number, high: number, maxBins: number): Axis {
  const power = 10 ** Math.floor(Math.log10((high - low) / maxBins));
  const tidy = (edge: number): number => Number(edge.toPrecision(15));
  for (const width of ROUND_WIDTHS.map((digits) => digits * power)) {
    // It starts within a fifth of a bin of the lowest value, as a first bin that a preselection left half empty looks like a dip.
    const step = 10 ** Math.floor(Math.log10(width / 5));
    const start = Math.floor(low / step) * step;
    const bins = Math.ceil((high - start) / width);
    if (bins <= maxBins) return { low: tidy(start), high: tidy(start + bins * width), bins };
  }
  return { low, high, bins: maxBins };
}

/** Covers the bulk of the values, so that one outlier cannot flatten a plot. Whole numbers get whole bins. */
export function axisFor(values: Float32Array, rows: Rows, bins: number): Axis {
  let sorted = sortedAt(values, thinRows(rows, ROWS_FOR_RANGE));
  if (sorted.length < ROWS_FOR_RANGE / 50) sorted = sortedAt(values, thinRows(rows, 50 * ROWS_FOR_RANGE));
  // A rare flag is easily missed, and one bin must mean that the column is constant.
  if (sorted.at(0) === sorted.at(-1)) {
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
  return roundAxis(low - margin, high + margin, bins);
}
