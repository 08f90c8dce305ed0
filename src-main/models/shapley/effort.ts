// How much work an explanation takes, counted roughly in multiplications.
import { max, sum } from 'd3-array';
import { type Classifier, isRouted, membersOf, WALKS } from '../../contract/model/classifier.ts';
import { getOrInsert } from '../../numerics/memo.ts';
import { isLinear, isPlainTrees } from './parts.ts';

/** Fewer walks would leave the errors themselves too uncertain. */
const LEAST_WALKS = 16;
/** This takes a few milliseconds. */
const WORK_PER_EVENT = 6e7;
/** Explaining a node is counted for each time that its tree has doubled. */
const WORK_OF = { explainedNode: 5, scoredTree: 30, copiedValue: 50 };

/** Sums over the members that score one event. */
function overMembers(classifier: Classifier, workOf: (member: Classifier) => number): number {
  const members = membersOf(classifier);
  return isRouted(classifier.predictor) ? (max(members, workOf) ?? 0) : sum(members, workOf);
}

const sizes = new WeakMap<object, number>();

/** Scoring reads each of a model's numbers about once, and its file has some ten characters for each. */
function workOfScore(classifier: Classifier): number {
  const { predictor } = classifier;
  if (membersOf(classifier).length > 0) return overMembers(classifier, workOfScore);
  if (predictor.kind === 'trees') return WORK_OF.scoredTree * predictor.trees.length;
  return getOrInsert(sizes, predictor, () => JSON.stringify(predictor).length / 10);
}

/** Gives the work of explaining one event. */
export function workOf(
  classifier: Classifier,
  features: number,
  walks = walksFor(classifier, features),
): number {
  if (isLinear(classifier)) return overMembers(classifier, (member) => workOf(member, features, walks));
  if (!isPlainTrees(classifier))
    return walks * features * (workOfScore(classifier) + WORK_OF.copiedValue * features);
  return (
    WORK_OF.explainedNode *
    sum(classifier.predictor.trees, ({ low: { length } }) => length * Math.log2(length))
  );
}

/** A model that is slow to score gets fewer walks, and so larger errors. */
export function walksFor(classifier: Classifier, features: number): number {
  const each = workOf(classifier, features, 1) - workOf(classifier, features, 0);
  return Math.min(Math.max(Math.floor(WORK_PER_EVENT / each), LEAST_WALKS), WALKS.most);
}
