import { range } from 'd3-array';
import { type Classifier, membersOf } from '../../../contract/model/classifier.ts';

/** As many as one k-fold model may have. An ensemble of models with different k could need millions. */
const MAX_FOLDS = 100;

function foldCounts(classifier: Classifier): number[] {
  const members = membersOf(classifier);
  return [...(classifier.predictor.kind === 'folds' ? [members.length] : []), ...members.flatMap(foldCounts)];
}

function forEvent(classifier: Classifier, id: number): Classifier {
  const { predictor } = classifier;
  if (predictor.kind === 'folds') return forEvent(predictor.members[id % predictor.members.length], id);
  if (predictor.kind !== 'ensemble') return classifier;
  const members = predictor.members.map((member) => ({
    ...member,
    classifier: forEvent(member.classifier, id),
  }));
  return { ...classifier, predictor: { ...predictor, members } };
}

/** Classifiers that need no event ID. The one at the ID modulo their number scores the event as the whole does. */
export function foldClassifiers(classifier: Classifier): Classifier[] {
  const counts = foldCounts(classifier);
  const period = range(1, MAX_FOLDS + 1).find((length) => counts.every((count) => length % count === 0));
  return range(period ?? 0).map((id) => forEvent(classifier, id));
}
