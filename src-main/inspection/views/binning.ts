import { range } from 'd3-array';
import type { ByGroup } from '../../contract/data/views.ts';
import type { Sums } from '../../contract/histogram.ts';
import { type Axis, fillHistogram } from '../../kernels/events.ts';
import type { Rows } from '../../numerics/rows.ts';
import { thinRows } from '../../frames/sampling.ts';
import { byGroup, placeOf } from '../../selection/labels.ts';
import type { Population } from '../../selection/population.ts';
import { rangeOf, sortedAt } from '../profile.ts';

const ROWS_FOR_RANGE = 2000;
/** This share of the rows at each end may be left to the edge bin. */
const TAIL = 0.005;

const ROUND_WIDTHS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 15];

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

/** Fills every group's histogram in one pass. The edge bins take the overflow. */
export async function fill(
  values: Float32Array,
  rows: Rows,
  population: Population,
  axis: Axis,
): Promise<ByGroup<{ sums: Sums; missing: number }>> {
  const stride = 3 * (axis.bins + 1);
  const cells = await fillHistogram([values], [axis], rows, population.weights, population);
  return byGroup((group) => {
    const place = placeOf(group, population);
    const sums = (offset: number): number[] =>
      range(axis.bins).map((bin) => cells[place * stride + 3 * bin + offset]);
    return {
      sums: { rows: sums(0), weight: sums(1), weightSquared: sums(2) },
      missing: cells[(place + 1) * stride - 3],
    };
  });
}
