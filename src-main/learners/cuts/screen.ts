// Peeling (Friedman and Fisher, 1999) finds the few features of a wide table that are worth cutting on.
import { range, sort } from 'd3-array';
import { binnedColumns } from '../../frames/binned.ts';
import { gather } from '../../kernels/gather.ts';
import { LEVEL_SUMS, sumByBin } from '../../kernels/ranking.ts';
import { classWeights, hasBothClasses } from '../../frames/classes.ts';
import { filterRows } from '../../numerics/rows.ts';
import type { TrainingSet } from '../learner.ts';

/** The search's time grows with the number of features, and no set of cuts that anyone would read uses more. */
export const MAX_FEATURES = 40;
const BINS = 64;
/** One peel may take at most this share of the signal that is left. */
const MAX_PEEL = 0.15;
/** Each round keeps this many of its best features, as a peel's runners-up may do better in the search. */
const KEPT_A_ROUND = 3;
const MAX_ROUNDS = 30;

interface Peel {
  feature: number;
  /** It removes the bins from `first` to `last`. Bin 0 holds the missing values. */
  first: number;
  last: number;
  /** This is the share of the background that it removes, less that of the signal. */
  gain: number;
}

/** `sums` is a histogram from `sumByBin`, of positive weights. */
function bestPeel(feature: number, sums: Float64Array, totals: Float64Array): Peel {
  const share = (bin: number, label: number): number => sums[LEVEL_SUMS * (bin + label / 2)] / totals[label];
  let best = { feature, first: 0, last: 0, gain: share(0, 0) - share(0, 1) };
  for (const [start, step] of [
    [1, 1],
    [BINS - 1, -1],
  ]) {
    let [background, signal] = [0, 0];
    for (let bin = start; bin > 0 && bin < BINS && signal < MAX_PEEL; bin += step) {
      background += share(bin, 0);
      signal += share(bin, 1);
      if (background - signal > best.gain)
        best = {
          feature,
          first: Math.min(start, bin),
          last: Math.max(start, bin),
          gain: background - signal,
        };
    }
  }
  return best;
}

/** They are ascending. Each round peels off the best tail of any feature, so copies of one already cut on fall behind. */
export function promisingFeatures({ frame, rows: all, weights }: TrainingSet): number[] {
  if (frame.columns.length <= MAX_FEATURES) return range(frame.columns.length);
  const bins = binnedColumns(frame, BINS).map((column) => column.bins);
  const { labels } = frame;
  const found = new Set<number>();
  let rows = all;
  for (let round = 0; round < MAX_ROUNDS && found.size < MAX_FEATURES; round++) {
    if (!hasBothClasses({ labels, weights }, rows)) break;
    const totals = classWeights({ labels, weights }, rows);
    const events = { labels: gather(labels, rows), weights: new Float32Array(gather(weights, rows)) };
    const peels = sort(
      sumByBin(bins, rows, events).map(({ sums }, feature) => bestPeel(feature, sums, totals)),
      ({ gain }) => -gain,
    );
    for (const { feature } of peels.slice(0, KEPT_A_ROUND)) found.add(feature);
    const [{ feature, first, last }] = peels;
    rows = filterRows(rows, (row) => bins[feature][row] < first || bins[feature][row] > last);
  }
  return sort([...found].slice(0, MAX_FEATURES));
}
