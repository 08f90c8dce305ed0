import { bisectRight, range, sum } from 'd3-array';
import { equalCountEdges } from '../frames/cells.ts';
import { classHistogram } from '../metrics/histograms.ts';
import type { Scored } from '../metrics/scored.ts';
import { evenChiSquareTail } from '../numerics/tails.ts';

/** Odd, so that the χ² has an even number of degrees of freedom. Many slices see a peak, and few see a slope. */
const MAX_SLICES = 11;
/** The effective events that must be expected to pass in a slice, and to fail, for its χ² to hold. */
const MIN_PER_SLICE = 10;

export interface Flatness {
  least: number;
  most: number;
  /** The largest departure of a slice's efficiency from that of all, as a share of it. */
  departure: number;
  /** Of a χ² against one efficiency. */
  p: number;
}

/** Gives each slice's weights and their squares, by label. Slices have equal numbers of events, but ties stay together. */
function slicesOf(
  events: Scored,
  values: Float32Array,
  count: number,
): Record<'weights' | 'squares', number[]>[] {
  const edges = equalCountEdges(values, count);
  const binning = { low: 0, high: count, bins: count };
  const { background, signal } = classHistogram(events, binning, (row) => bisectRight(edges, values[row]));
  return range(count)
    .map((at) => ({
      weights: [background.weight[at], signal.weight[at]],
      squares: [background.weightSquared[at], signal.weightSquared[at]],
    }))
    .filter((slice) => sum(slice.weights) > 0);
}

/** How the share of the events labelled 1 varies with the values. `fewest` is the effective count of the rarer label. */
export function flatness(events: Scored, values: Float32Array, fewest: number): Flatness | null {
  const count = Math.min(MAX_SLICES, 2 * Math.floor((fewest / MIN_PER_SLICE - 1) / 2) + 1);
  const slices = count > 1 ? slicesOf(events, values, count) : [];
  if (slices.length < 2) return null;
  const overall = sum(slices, ({ weights }) => weights[1]) / sum(slices, ({ weights }) => sum(weights));
  const efficiencies = slices.map(({ weights }) => weights[1] / sum(weights));
  const chiSquare = sum(slices, ({ weights, squares }) => {
    // The first is the variance if passing ignores the weight, and the second allows for a heavy event that passes.
    const variance = Math.max(
      overall * (1 - overall) * sum(squares),
      overall ** 2 * squares[0] + (1 - overall) ** 2 * squares[1],
    );
    return (weights[1] - overall * sum(weights)) ** 2 / variance;
  });
  const [least, most] = [Math.min(...efficiencies), Math.max(...efficiencies)];
  return {
    least,
    most,
    departure: Math.max(most - overall, overall - least) / overall,
    p: evenChiSquareTail(chiSquare, 2 * Math.floor(slices.length / 2)),
  };
}
