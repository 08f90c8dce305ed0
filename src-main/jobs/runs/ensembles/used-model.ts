import { type Design, designOf } from '../../../contract/design.ts';
import { InputError } from '../../../contract/errors.ts';
import type { MemberSummary } from '../../../contract/model/details.ts';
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

const fromSummary = (summary: MemberSummary): Design => {
  if ('learner' in summary) return { ...designOf(summary), features: summary.features };
  const children = summary.members.map(fromSummary);
  const features = [...new Set(children.flatMap((child) => child.features ?? []))];
  return { kind: summary.method === 'stack' ? 'stack' : 'average', children, features };
};

export const designOfResult = (result: TrainResult): Design =>
  fromSummary(
    result.members ? { method: result.learner, members: result.members.map(({ design }) => design) } : result,
  );
