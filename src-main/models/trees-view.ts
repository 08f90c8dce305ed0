import type { Classifier } from '../contract/model/classifier.ts';
import { inputNames } from '../contract/model/steps.ts';
import type { TreeView } from '../contract/runs/tree-view.ts';

function allTrees({ steps = [], predictor }: Classifier, names: string[]): Omit<TreeView, 'count'>[] {
  if (predictor.kind === 'folds') return predictor.members.flatMap((member) => allTrees(member, names));
  if (predictor.kind === 'ensemble') {
    return predictor.members.flatMap(({ classifier, inputs }) =>
      allTrees(
        classifier,
        inputs.map((input) => names[input]),
      ),
    );
  }
  if (predictor.kind !== 'trees') return [];
  const features = inputNames(steps, names);
  return predictor.trees.map((tree) => ({ tree, features, sumsToScore: predictor.sumsToScore ?? false }));
}

export function viewOfTree(classifier: Classifier, features: string[], index: number): TreeView | null {
  const trees = allTrees(classifier, features);
  return trees.length === 0 ? null : { count: trees.length, ...trees[Math.min(index, trees.length - 1)] };
}
