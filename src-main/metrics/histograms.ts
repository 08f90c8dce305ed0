import { range } from 'd3-array';
import type { ClassHistogram, Sums } from '../contract/histogram.ts';
import { gather } from '../kernels/gather.ts';
import { argsort } from '../kernels/sort.ts';
import { stretchSums } from '../kernels/strata.ts';
import { countPassing, type Ranked, type Scored } from './scored.ts';

export interface Binning {
  low: number;
  high: number;
  bins: number;
}

type Labelled = Pick<Scored, 'labels' | 'weights'>;

/** Sums for each class, by the cell that `cellAt` gives a row. A row whose cell is NaN is left out. */
export function cellSums(
  { labels, weights }: Labelled,
  classes: number,
  cells: number,
  cellAt: (row: number) => number,
): Sums[] {
  const [rows, weight, weightSquared] = [0, 1, 2].map(() => new Float64Array(classes * cells));
  for (let row = 0; row < labels.length; row++) {
    const cell = labels[row] * cells + cellAt(row);
    if (Number.isNaN(cell)) continue;
    rows[cell]++;
    weight[cell] += weights[row];
    weightSquared[cell] += weights[row] * weights[row];
  }
  return range(classes).map((label) => {
    const part = (all: Float64Array): number[] => [...all.subarray(label * cells, (label + 1) * cells)];
    return { rows: part(rows), weight: part(weight), weightSquared: part(weightSquared) };
  });
}

/** The edge bins take the overflow, and NaN stays NaN. */
export const binOf = ({ low, high, bins }: Binning, value: number): number =>
  Math.min(Math.max(Math.floor((value - low) * (bins / (high - low))), 0), bins - 1);

/** Sums by class in equal bins of `valueAt(row)`. */
export function classHistogram(
  events: Labelled,
  binning: Binning,
  valueAt: (row: number) => number,
): ClassHistogram {
  const [background, signal] = cellSums(events, 2, binning.bins, (row) => binOf(binning, valueAt(row)));
  return { low: binning.low, high: binning.high, signal, background };
}

/** The same for a rising function of the margin, read off the ranks. `marginAt` is its inverse. */
export function rankedHistogram(
  ranked: Ranked,
  { low, high, bins }: Binning,
  marginAt: (value: number) => number = Number,
): ClassHistogram {
  const { labels, weights } = ranked.events;
  const edges = range(bins - 1, 0, -1).map((bin) => marginAt(low + ((high - low) * bin) / bins));
  const ends = [...edges.map((edge) => countPassing(ranked, edge)), labels.length];
  const [background, signal] = stretchSums({ labels, weights, rows: ranked.order }, 1, ends).map(
    ({ rows, weight, weightSquared }) => ({
      rows: rows.reverse(),
      weight: weight.reverse(),
      weightSquared: weightSquared.reverse(),
    }),
  );
  return { low, high, signal, background };
}

const SAMPLED_VALUES = 20_000;

/** A range that holds all but the far tails of the values, judged from an even sample of them. */
export function centralRange(
  values: Float32Array | Float64Array,
  tail = 0.002,
): { low: number; high: number } {
  const stride = Math.ceil(values.length / SAMPLED_VALUES);
  const finite = new Float64Array(Math.min(values.length, SAMPLED_VALUES));
  let count = 0;
  for (let row = 0; row < values.length; row += stride) {
    if (Number.isFinite(values[row])) finite[count++] = values[row];
  }
  const sample = gather(finite, argsort(finite.subarray(0, count)));
  const skipped = Math.floor(tail * sample.length);
  const [low = 0, high = 0] = [sample.at(skipped), sample.at(-1 - skipped)];
  const room = Math.max(Math.abs(low), 1) / 2;
  return low < high ? { low, high } : { low: low - room, high: low + room };
}
