// How a training set is prepared and laid out for a kernel.
import { gather } from '../kernels/gather.ts';
import type { Columns } from '../kernels/matrix.ts';
import { type Fold, isUsable, splitFolds } from '../frames/folds.ts';
import type { ClassTarget } from '../frames/frame.ts';
import { filterRows } from '../numerics/rows.ts';
import type { TrainingSet } from './learner.ts';
import { restrictedTo } from '../frames/sampling.ts';

/** It holds a training set's events side by side. */
export interface TrainingData {
  inputs: Columns;
  /** It counts the classes. Without it there are two. */
  target?: ClassTarget;
  labels: Uint8Array;
  weights: Float64Array;
}

/** The arrays may be the frame's own, so they are only to be read. */
export function eventsOf({ frame, rows, weights }: TrainingSet): TrainingData {
  const columns = frame.columns.map((column) => column.values());
  const target = frame.target.kind === 'classes' ? frame.target : undefined;
  if (rows.length === frame.rowCount) return { inputs: columns, target, labels: frame.labels, weights };
  const inputs = columns.map((values) => gather(values, rows));
  return { inputs, target, labels: gather(frame.labels, rows), weights: gather(weights, rows) };
}

/** This serves a learner that cannot use the sign. The note is for its result. */
export function withoutNegativeWeights(training: TrainingSet): { training: TrainingSet; notes: string[] } {
  const rows = filterRows(training.rows, (row) => training.weights[row] > 0);
  const dropped = training.rows.length - rows.length;
  if (dropped === 0) return { training, notes: [] };
  return {
    training: restrictedTo(training, rows),
    notes: [
      `This learner cannot use negative weights, so it left out the ${dropped} training events that have one.`,
    ],
  };
}

/** A learner that holds events out for itself, to stop early or to calibrate, does without a fold that is not usable. */
export function usableFolds({ frame, rows, weights }: TrainingSet, count: number, seed: number): Fold[] {
  return splitFolds(frame, rows, count, seed).filter((fold) => isUsable({ ...frame, weights }, fold));
}
