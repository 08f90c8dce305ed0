import { range, sum } from 'd3-array';

/** Gives, for each of the rising `shares`, the least value at which the signed weights have added up to it. */
export function weightedQuantiles(
  values: ArrayLike<number>,
  weights: Float64Array,
  shares: number[],
): number[] {
  const order = range(values.length).sort((a, b) => values[a] - values[b]);
  const total = sum(weights);
  let [rank, below] = [0, weights[order[0]]];
  return shares.map((share) => {
    while (below < share * total && rank + 1 < order.length) below += weights[order[++rank]];
    return values[order[rank]];
  });
}
