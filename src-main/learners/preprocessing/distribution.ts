import { bisectLeft, bisectRight, range } from 'd3-array';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import type { Curve } from '../../contract/model/steps.ts';
import { argsort } from '../../kernels/sort.ts';
import { normalCdf } from '../../numerics/normal.ts';

/** A feature's finite values in ascending order, with the share of absolute weight up to and including each. */
export interface Distribution {
  values: Float32Array;
  shares: Float64Array;
}

/** With no finite value, it is a single 0. */
export function distributionOf(given: Float32Array, weights: Float64Array): Distribution {
  const order = argsort(given);
  const values = new Float32Array(given.length);
  const sums = new Float64Array(given.length);
  let count = 0;
  let total = 0;
  for (let rank = 0; rank < order.length; rank++) {
    if (!Number.isFinite(given[order[rank]])) continue;
    values[count] = given[order[rank]];
    sums[count++] = total += Math.abs(weights[order[rank]]);
  }
  if (count === 0) return { values: Float32Array.of(0), shares: Float64Array.of(1) };
  for (let rank = 0; rank < count; rank++) sums[rank] /= total;
  return { values: values.subarray(0, count), shares: sums.subarray(0, count) };
}

/** Adding 0 turns −0, which JSON does not keep, into 0. */
export function quantile({ values, shares }: Distribution, share: number): number {
  return values[bisectLeft(shares, share)] + 0;
}

/** Values this many central 98% ranges from the median are faults, such as uninitialised memory. */
const WILD = 1000;

/** Wild values are left out, as one of them would squeeze all the others into a point. */
export function meanAndDeviation(distribution: Distribution): { mean: number; deviation: number } {
  const { values, shares } = distribution;
  const median = quantile(distribution, 0.5);
  const reach = WILD * (quantile(distribution, 0.99) - quantile(distribution, 0.01)) || Infinity;
  let [total, sum, squares] = [0, 0, 0];
  for (let rank = 0; rank < values.length; rank++) {
    const offset = values[rank] - median;
    if (Math.abs(offset) > reach) continue;
    const weight = shares[rank] - (rank > 0 ? shares[rank - 1] : 0);
    total += weight;
    sum += weight * offset;
    squares += weight * offset * offset;
  }
  return {
    mean: median + sum / total,
    deviation: Math.sqrt(Math.max(squares / total - (sum / total) ** 2, 0)),
  };
}

const KNOTS = 64;
const FURTHEST_SCORE = 4;

/** Maps the feature to a standard normal. Equal values go to the middle of the ranks that they share. */
export function normalScores(distribution: Distribution): Curve {
  const { values, shares } = distribution;
  const scores = range(KNOTS).map((knot) => FURTHEST_SCORE * ((2 * knot) / (KNOTS - 1) - 1));
  const x = [...new Set(scores.map((score) => quantile(distribution, normalCdf(score))))];
  const tail = normalCdf(-FURTHEST_SCORE);
  const y = x.map((knot) => {
    const middle = ((shares[bisectLeft(values, knot) - 1] ?? 0) + shares[bisectRight(values, knot) - 1]) / 2;
    return normalQuantile(Math.min(Math.max(middle, tail), 1 - tail), 0, 1);
  });
  return { x, y };
}
