import { findLossTerms } from '../../kernels/linear.ts';
import { type Events, WRONG_SIDE_LIMIT } from '../training-set.ts';

export type Loss = 'logistic' | 'squared hinge';

export interface LossTerms {
  /** The weighted sum of the events' losses. */
  total: number;
  /** The first and second derivatives of that by each event's margin. */
  slopes: Float64Array;
  curvatures: Float32Array;
}

export function lossTerms(loss: Loss, events: Events, margins: Float64Array): LossTerms {
  const [slopes, curvatures] = [new Float64Array(margins.length), new Float32Array(margins.length)];
  const total = findLossTerms(
    loss === 'squared hinge',
    WRONG_SIDE_LIMIT,
    events,
    margins,
    slopes,
    curvatures,
  );
  return { total, slopes, curvatures };
}
