// How far what was read back is from the app's own scores.
import { scoreOf } from '../../statistics/scores.ts';

export const EXPORT_TOLERANCE = 1e-5;

/** In score, between two lists of margins. It is 1 where only one of them scores a row. */
export function largestDifference(theirs: Float64Array, own: Float64Array): number {
  return own.reduce((largest, margin, row) => {
    const gap = Object.is(margin, theirs[row]) ? 0 : Math.abs(scoreOf(margin) - scoreOf(theirs[row]));
    return Math.max(largest, Number.isNaN(gap) ? 1 : gap);
  }, 0);
}

export const differenceText = (difference: number, vectors: number): string =>
  `the largest difference in score on ${vectors} test vectors is ${difference && difference.toExponential(1)}`;
