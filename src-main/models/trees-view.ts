import { InputError } from '../contract/errors.ts';
import type { Classifier } from '../contract/model/classifier.ts';
import { inputNames, type Step } from '../contract/model/steps.ts';
import { categoryText } from '../contract/routing.ts';
import type { TreeView } from '../contract/runs/studies.ts';
import type { Frame } from '../frames/frame.ts';
import type { Rows } from '../numerics/rows.ts';
import { preprocess } from './steps.ts';

interface FoundTree extends Omit<TreeView, 'count'> {
  /** The model's features that feed it, and the steps that turn them into its own. */
  inputs: string[];
  steps: Step[];
}

function allTrees({ steps = [], predictor }: Classifier, names: string[]): FoundTree[] {
  if (predictor.kind === 'categories') {
    return predictor.members.flatMap((member, at) => {
      const value = predictor.values.at(at);
      const where = value === undefined ? undefined : categoryText(names[predictor.input], value);
      return allTrees(member, names).map((found) => ({ ...found, where }));
    });
  }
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
  return predictor.trees.map((tree) => ({
    tree,
    features,
    sumsToScore: predictor.sumsToScore ?? false,
    inputs: names,
    steps,
  }));
}

export function viewOfTree(classifier: Classifier, features: string[], index: number): TreeView | null {
  const trees = allTrees(classifier, features);
  const found = trees.at(Math.min(index, trees.length - 1));
  return found
    ? {
        count: trees.length,
        tree: found.tree,
        features: found.features,
        sumsToScore: found.sumsToScore,
        where: found.where,
      }
    : null;
}

/** The values of a tree's `wanted` features in `rows` of a frame that holds the model's features. */
export function treeInputs(
  classifier: Classifier,
  index: number,
  wanted: string[],
  frame: Frame,
  rows: Rows,
): Float32Array[] {
  const trees = allTrees(
    classifier,
    frame.columns.map(({ name }) => name),
  );
  const found = trees.at(Math.min(index, trees.length - 1));
  if (!found || !wanted.every((name) => found.features.includes(name)))
    throw new InputError(`The model has no such tree on ${wanted.join(' and ')}.`);
  const byName = new Map(frame.columns.map((column) => [column.name, column]));
  const valuesOf = (names: string[], steps: Step[]): Float32Array[] =>
    preprocess(steps, { ...frame, columns: names.flatMap((name) => byName.get(name) ?? []) }, rows);
  // Without steps, the other features need not be read.
  if (found.steps.length === 0) return valuesOf(wanted, []);
  const values = valuesOf(found.inputs, found.steps);
  return wanted.map((name) => values[found.features.indexOf(name)]);
}
