import { bisectLeft, bisectRight, range } from 'd3-array';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import type { Curve } from '../../contract/model/steps.ts';
import { sortDistributions } from '../../kernels/preprocessing.ts';
import type { Columns } from '../../kernels/matrix.ts';
import { normalCdf } from '../../numerics/tails.ts';

/** A feature's finite values in ascending order, with the share of absolute weight up to and including each. */
export interface Distribution {
  values: Float32Array;
  shares: Float64Array;
}

/** Enough columns for every thread, and few enough to take little memory. */
const BATCH = 64;

/** What `describe` makes of each column's distribution, which it must not keep. With no finite value, that is a single 0. */
export function describeDistributions<T>(
  columns: Columns,
  weights: Float64Array,
  describe: (distribution: Distribution) => T,
): T[] {
  const values = columns.slice(0, BATCH).map(() => new Float32Array(weights.length));
  const shares = values.map(() => new Float64Array(weights.length));
  return range(0, columns.length, BATCH).flatMap((first) => {
    const batch = columns.slice(first, first + BATCH);
    const counts = sortDistributions(
      batch,
      weights,
      values.slice(0, batch.length),
      shares.slice(0, batch.length),
    );
    return Array.from(counts, (count, at) =>
      describe(
        count > 0
          ? { values: values[at].subarray(0, count), shares: shares[at].subarray(0, count) }
          : { values: Float32Array.of(0), shares: Float64Array.of(1) },
      ),
    );
  });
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
const KNOT_SHARES = range(KNOTS).map((knot) => normalCdf(FURTHEST_SCORE * ((2 * knot) / (KNOTS - 1) - 1)));

/** Maps the feature to a standard normal. Equal values go to the middle of the ranks that they share. */
export function normalScores(distribution: Distribution): Curve {
  const { values, shares } = distribution;
  const x = [...new Set(KNOT_SHARES.map((share) => quantile(distribution, share)))];
  const [tail] = KNOT_SHARES;
  const y = x.map((knot) => {
    const middle = ((shares[bisectLeft(values, knot) - 1] ?? 0) + shares[bisectRight(values, knot) - 1]) / 2;
    return normalQuantile(Math.min(Math.max(middle, tail), 1 - tail), 0, 1);
  });
  return { x, y };
}
