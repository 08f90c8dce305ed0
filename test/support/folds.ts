import { foldFinder } from '../../src-main/frames/folds.ts';
import { auc } from '../../src-main/metrics/auc.ts';
import { accuracy } from '../../src-main/metrics/scored.ts';
import { allRows } from '../../src-main/numerics/rows.ts';
import { foldTrials } from '../../src-main/validation/cross-validate.ts';

export const foldScore = (events) => ({ auc: auc(events), accuracy: accuracy(events) });

/** Gives the rows of the folds that cross-validation takes. */
export function repeatedFolds(frame, count, seed) {
  const { foldOf } = foldFinder(frame, allRows(frame.rowCount));
  return foldTrials(null, count, seed).map(({ fold }) => foldOf(fold));
}
