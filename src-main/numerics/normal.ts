import cdf from '@stdlib/stats-base-dists-normal-cdf';

/** Exact far into the lower tail, so take an upper tail as `normalCdf(-z)`. */
export function normalCdf(z: number): number {
  return cdf(z, 0, 1);
}
