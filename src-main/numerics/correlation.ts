import { mean, range, sum } from 'd3-array';

/** Pearson's, of a few thousand pairs, less those with a missing value. NaN if either side is constant. */
export function correlation(first: ArrayLike<number>, second: ArrayLike<number>): number {
  const both = range(first.length).filter((at) => !Number.isNaN(first[at] + second[at]));
  const [x, y] = [first, second].map((values) => {
    const centre = mean(both, (at) => values[at]) ?? 0;
    return both.map((at) => values[at] - centre);
  });
  return sum(x, (value, at) => value * y[at]) / (Math.hypot(...x) * Math.hypot(...y));
}
