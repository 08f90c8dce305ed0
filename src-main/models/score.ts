import type { Classifier } from '../contract/model/classifier.ts';
import type { Frame } from '../frames/frame.ts';
import type { Rows } from '../numerics/rows.ts';

/** The log-odds of signal for each of `rows`, or for every row. The frame's columns are the model's features. */
export function margins({ predictor }: Classifier, frame: Frame, rows?: Rows): Float64Array {
  throw new Error(`No scorer for ${predictor.kind} on ${(rows ?? frame.labels).length} rows.`);
}
