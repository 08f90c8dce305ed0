import type { Classifier } from '../../contract/model/classifier.ts';
import type { Frame } from '../../frames/frame.ts';
import { effectiveCounts, hasBothClasses } from '../../frames/classes.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import { thinRows } from '../../frames/sampling.ts';

/** Effective events of the rarer class, which give an AUC to about 0.005. */
const ENOUGH_OF_A_CLASS = 4000;

/**
 * The training events to measure a model on, or undefined for all. kNN and the SVM pay for each event with a pass over
 * thousands of their own, and beside a test sample the training figures only show overtraining.
 */
export function measuredRows({ predictor }: Classifier, train: Frame, test: Frame): Rows | undefined {
  const isCostly = predictor.kind === 'neighbours' || predictor.kind === 'kernel';
  if (!isCostly || !hasBothClasses(test)) return undefined;
  const share = ENOUGH_OF_A_CLASS / Math.min(...effectiveCounts(train));
  if (share > 0.5) return undefined;
  const rows = thinRows(allRows(train.rowCount), Math.ceil(share * train.rowCount));
  return hasBothClasses(train, rows) ? rows : undefined;
}
