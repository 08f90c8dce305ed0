import type { Classifier } from '../contract/model/classifier.ts';
import type { Step } from '../contract/model/steps.ts';
import type { TreeView } from '../contract/runs/tree-view.ts';

function namesAfter(names: string[], step: Step): string[] {
  switch (step.kind) {
    case 'impute':
      return [...names, ...step.flagged.map((input) => `${names[input]} is missing`)];
    case 'standardise':
      return names.map((name) => `${name} (standardised)`);
    case 'gaussianise':
      return names.map((name) => `${name} (Gaussianised)`);
    case 'project':
      return step.matrix.map((_, index) => `component ${index + 1}`);
  }
}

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
  const features = steps.reduce(namesAfter, names);
  return predictor.trees.map((tree) => ({ tree, features, sumsToScore: predictor.sumsToScore ?? false }));
}

export function viewOfTree(classifier: Classifier, features: string[], index: number): TreeView | null {
  const trees = allTrees(classifier, features);
  return trees.length === 0 ? null : { count: trees.length, ...trees[Math.min(index, trees.length - 1)] };
}
