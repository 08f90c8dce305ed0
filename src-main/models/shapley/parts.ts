// Shapley values are linear. So a model is taken apart for as long as its margin is a sum, and each part has its own method.
import { type Classifier, isRouted, membersOf } from '../../contract/model/classifier.ts';
import type { Trees } from '../../contract/model/trees.ts';

/** Whether it is a sum of trees in which each cut is on one feature, or on whether that is missing. */
export function isPlainTrees(classifier: Classifier): classifier is Classifier & { predictor: Trees } {
  const { steps = [], predictor } = classifier;
  return predictor.kind === 'trees' && steps.every(({ kind }) => kind !== 'project');
}

/** Whether an event's margin is one member's, or a weighted sum of the members'. */
export const isLinear = ({ predictor }: Classifier): boolean =>
  isRouted(predictor) || (predictor.kind === 'ensemble' && predictor.combines === 'margins');

export const partsOf = (classifier: Classifier): Classifier[] =>
  isLinear(classifier) ? membersOf(classifier).flatMap(partsOf) : [classifier];

/** Changes each member, if it has any. A member of an ensemble is told the positions of its inputs. */
export function mapMembers(
  classifier: Classifier,
  change: (member: Classifier, inputs?: number[]) => Classifier,
): Classifier {
  const { predictor } = classifier;
  if (isRouted(predictor))
    return { ...classifier, predictor: { ...predictor, members: predictor.members.map((it) => change(it)) } };
  if (predictor.kind !== 'ensemble') return classifier;
  const members = predictor.members.map((it) => ({ ...it, classifier: change(it.classifier, it.inputs) }));
  return { ...classifier, predictor: { ...predictor, members } };
}
