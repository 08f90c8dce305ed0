import { InputError } from '../contract/errors.ts';
import type { Frame, TrainingSet } from '../frames/frame.ts';
import type { Columns } from '../kernels/matrix.ts';
import { balancedSet } from '../learners/balance.ts';
import { allRows, type Rows } from '../numerics/rows.ts';

/** The columns are in memory, and `rows` are the events of them to use. */
export interface WeightedColumns {
  columns: Columns;
  rows: Rows;
  /** There is one for each of `rows`. */
  weights: Float32Array;
}

/** Their matrix is 25 million numbers. */
const MAX_FEATURES = 5000;

function requireFeatures({ columns }: Frame): void {
  if (columns.length === 0)
    throw new InputError('There are no features. Give some columns the role of feature.');
}

/** This guards whatever compares every feature with every other. */
export function requirePairable(frame: Frame): void {
  requireFeatures(frame);
  if (frame.columns.length <= MAX_FEATURES) return;
  throw new InputError(
    `At most ${MAX_FEATURES} features can be compared in pairs, and there are ${frame.columns.length}. Rank them first, and ignore the weakest.`,
  );
}

/** Gives the weights of `rows`, scaled to a mean magnitude of 1 so that float32 holds them. */
export function unitWeights(weights: Float64Array, rows: Rows): Float32Array {
  let magnitude = 0;
  for (let at = 0; at < rows.length; at++) magnitude += Math.abs(weights[rows[at]]);
  const scale = rows.length / magnitude;
  const scaled = new Float32Array(rows.length);
  for (let at = 0; at < rows.length; at++) scaled[at] = weights[rows[at]] * scale;
  return scaled;
}

export function tableOf({ frame, rows, weights }: TrainingSet): WeightedColumns {
  requirePairable(frame);
  return {
    columns: frame.columns.map((column) => column.values()),
    rows,
    weights: unitWeights(weights, rows),
  };
}

/** Takes all of a frame's events, with the classes balanced. */
export function everyEvent(frame: Frame): TrainingSet {
  requireFeatures(frame);
  return balancedSet(frame, allRows(frame.rowCount));
}
