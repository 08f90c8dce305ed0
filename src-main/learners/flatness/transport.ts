// How far each margin lies from the one that has the same rank in its class as a whole.
import { range, sum } from 'd3-array';
import { marginOf, scoreOf } from '../../statistics/scores.ts';
import type { ClassCells } from './grid.ts';

/** Each cell has a histogram of its margins with so many bins. */
export const BINS = 96;
const QUANTILES = 11;
/** The outermost quantiles have about this many of a cell's events beyond them. */
const TAIL_EVENTS = 8;

/** By cell and then by bin: the distance, in bins, and the share of the cell's weight that lies below. */
export type Transport = Record<'excess' | 'rank', Float64Array>;

/** Where the running sum first reaches each level, in bins. Negative weights may make it fall on the way. */
function quantilesOf(histogram: Float64Array, total: number, levels: number[]): number[] {
  let [bin, below] = [0, 0];
  return levels.map((level) => {
    while (bin < BINS - 1 && below + histogram[bin] < level * total) below += histogram[bin++];
    return bin + (level * total - below) / histogram[bin];
  });
}

/** The target is the mean of the cells' quantiles, which is their barycentre in Wasserstein's distance. */
export function fillTransport(
  histograms: Float64Array,
  { first, end, size }: ClassCells,
  into: Transport,
): void {
  const reach = -marginOf(Math.min(TAIL_EVENTS / size, 0.25));
  const levels = range(QUANTILES).map((step) => scoreOf(reach * ((2 * step) / (QUANTILES - 1) - 1)));
  const cells = range(first, end).flatMap((cell) => {
    const histogram = histograms.subarray(cell * BINS, (cell + 1) * BINS);
    const weight = histogram.reduce((total, own) => total + own, 0);
    return weight > 0 ? { cell, weight, quantiles: quantilesOf(histogram, weight, levels) } : [];
  });
  const total = sum(cells, ({ weight }) => weight);
  const target = levels.map((_, at) => sum(cells, ({ weight, quantiles }) => weight * quantiles[at]) / total);

  into.excess.fill(0, first * BINS, end * BINS);
  for (const { cell, quantiles } of cells) {
    for (let bin = 0, above = 1; bin < BINS; bin++) {
      // Past the outermost quantiles, margins move as those do.
      const margin = Math.min(Math.max(bin + 0.5, quantiles[0]), quantiles[QUANTILES - 1]);
      while (quantiles[above] < margin) above++;
      const along = (margin - quantiles[above - 1]) / (quantiles[above] - quantiles[above - 1]);
      into.excess[cell * BINS + bin] =
        margin - target[above - 1] - along * (target[above] - target[above - 1]);
      into.rank[cell * BINS + bin] = levels[above - 1] + along * (levels[above] - levels[above - 1]);
    }
  }
}
