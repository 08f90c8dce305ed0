import { InputError } from '../../../contract/errors.ts';
import type { TrainResult } from '../../../contract/runs/train.ts';

/** The result of a run whose model may be built on. */
export function trainedResult(given: unknown): TrainResult {
  const result = given as Partial<TrainResult> | null;
  if (!result?.train?.cuts) throw new InputError('That run made no model.');
  if (result.retrained) {
    throw new InputError(
      'That model was retrained on all events, so none are left to test it on. Use the one that it was retrained from.',
    );
  }
  return result as TrainResult;
}
