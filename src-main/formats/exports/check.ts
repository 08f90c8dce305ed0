// How far what was read back is from the app's own answers.
import { max } from 'd3-array';
import type { Model } from '../../contract/model/file.ts';
import { predictsValue } from './answers.ts';

export const EXPORT_TOLERANCE = 1e-5;

/** It is 1 where only one of them answers for a row. Values have a unit, so they are counted in the largest of them. */
export function largestDifference(model: Model, theirs: Float64Array[], own: Float64Array[]): number {
  const unit = (predictsValue(model) && max(own, (values) => max(values, Math.abs))) || 1;
  const gapOf = (one: number, other: number): number => {
    const gap = Object.is(one, other) ? 0 : Math.abs(one - other) / unit;
    return Number.isNaN(gap) ? 1 : gap;
  };
  return max(own, (values, output) => max(values, (value, row) => gapOf(value, theirs[output][row]))) ?? 0;
}

export const differenceText = (model: Model, difference: number, vectors: number): string =>
  `the largest difference in ${predictsValue(model) ? 'value, as a share of the largest,' : 'score'} ` +
  `on ${vectors} test vectors is ${difference && difference.toExponential(1)}`;
