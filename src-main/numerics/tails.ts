import cdf from '@stdlib/stats-base-dists-normal-cdf';

/** It is exact far into the lower tail, so take an upper tail as `normalCdf(-z)`. */
export const normalCdf: (z: number) => number = cdf.factory(0, 1);

/** Gives the chance of at least `heads` heads in `tosses` tosses of a fair coin. */
export function coinTail(heads: number, tosses: number): number {
  let tail = 0;
  let logChance = -tosses * Math.LN2;
  for (let count = tosses; count >= heads; count--) {
    tail += Math.exp(logChance);
    logChance += Math.log(count / (tosses - count + 1));
  }
  return Math.min(tail, 1);
}

/** Gives the chance of a χ² above `value`, for an even number of degrees of freedom, where it is a finite sum. */
export function evenChiSquareTail(value: number, degrees: number): number {
  let tail = 0;
  let term = Math.exp(-value / 2);
  for (let k = 1; k <= degrees / 2; k++) {
    tail += term;
    term *= value / 2 / k;
  }
  return tail;
}
