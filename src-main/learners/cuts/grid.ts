import { range } from 'd3-array';
import { argsort } from '../../kernels/sort.ts';
import { describeDistributions, type Distribution, quantile } from '../preprocessing/distribution.ts';
import type { TrainingData } from '../training-set.ts';

export const SLOTS = 256;
export const MISSING = SLOTS - 1;
const BINS = 250;

/** A grid bins the events at the cut values to try. Bin b of a feature starts at its edge b − 1. */
export interface Grid {
  edges: number[][];
  /** There is a row for each event. */
  bins: Uint8Array;
  /** These list the events in each bin of each feature. */
  members: Uint32Array[][];
}

/** Gives the number with the fewest digits that is above `low`, even as a float32, and at most `high`. */
function roundestBetween(low: number, high: number): number {
  if (low < 0 && high >= 0) return 0;
  for (let power = Math.floor(Math.log10(Math.abs(high))); ; power--) {
    const rounded = Number(`${Math.floor(high / 10 ** power)}e${power}`);
    if (rounded <= high && Math.fround(rounded) > low) return rounded;
  }
}

function edgesOf(distribution: Distribution): number[] {
  const quantiles = [...new Set(range(BINS).map((bin) => quantile(distribution, bin / (BINS - 1))))];
  return quantiles.slice(1).map((high, below) => roundestBetween(quantiles[below], high));
}

export function gridOf({ inputs, weights }: TrainingData): Grid {
  const edges = describeDistributions(inputs, weights, edgesOf);
  const bins = new Uint8Array(weights.length * inputs.length);
  const members = inputs.map((values, feature) => {
    const order = argsort(values);
    let rank = 0;
    return range(SLOTS).map((bin) => {
      const start = rank;
      const next = edges[feature].at(bin);
      const belongs = (value: number): boolean =>
        next === undefined ? bin === MISSING || !Number.isNaN(value) : value < next;
      while (rank < order.length && belongs(values[order[rank]]))
        bins[order[rank++] * inputs.length + feature] = bin;
      return order.subarray(start, rank);
    });
  });
  return { edges, bins, members };
}
