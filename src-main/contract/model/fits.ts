// Whether the parts of a model fit each other, which a schema cannot say of each part alone.
import type { Classifier, Predictor, Reference } from './classifier.ts';
import { type Network, packedLength } from './predictors.ts';
import type { Step } from './steps.ts';

/** The number of a step's outputs, or null if it does not take this many inputs. */
function outputCount(step: Step, inputs: number): number | null {
  switch (step.kind) {
    case 'impute':
      return step.fill.length === inputs && step.flagged.every((input) => input < inputs)
        ? inputs + step.flagged.length
        : null;
    case 'standardise':
      return step.mean.length === inputs && step.factor.length === inputs ? inputs : null;
    case 'gaussianise':
      return step.curves.length === inputs ? inputs : null;
    case 'project':
      return step.matrix.every((row) => row.length === inputs) ? step.matrix.length : null;
  }
}

function isTable(values: string, rows: number, columns: number): boolean {
  return Number.isInteger(rows) && Number.isInteger(columns) && packedLength(values) === rows * columns;
}

function layersFit({ layers }: Network, inputs: number): boolean {
  const sizes = [inputs, ...layers.map(({ biases }) => packedLength(biases))];
  return (
    sizes.at(-1) === 1 &&
    layers.every(({ weights }, at) => sizes[at] > 0 && isTable(weights, sizes[at], sizes[at + 1]))
  );
}

function predictorFits(predictor: Predictor, inputs: number): boolean {
  switch (predictor.kind) {
    case 'trees':
      return predictor.trees.every(({ feature }) => feature.every((input) => input < inputs));
    case 'linear':
      return predictor.coefficients.length === inputs;
    case 'network':
      return layersFit(predictor, inputs);
    case 'kernel':
      return isTable(predictor.points, packedLength(predictor.coefficients), inputs);
    case 'neighbours': {
      const count = packedLength(predictor.votes);
      return predictor.k <= count && isTable(predictor.points, count, inputs);
    }
    case 'densities':
      return predictor.ratios.length === inputs;
    case 'boxes':
      return predictor.boxes.every(({ windows }) => windows.every(({ feature }) => feature < inputs));
    case 'ensemble':
      return predictor.members.every(
        (member) =>
          member.inputs.every((input) => input < inputs) && partsFit(member.classifier, member.inputs.length),
      );
    case 'folds':
      return predictor.members.every((member) => partsFit(member, inputs));
    case 'categories': {
      const { input, values, members } = predictor;
      return (
        input < inputs &&
        values.every((value, at) => value === Math.fround(value) && (at === 0 || value > values[at - 1])) &&
        members.length === values.length + 1 &&
        members.every((member) => partsFit(member, inputs))
      );
    }
  }
}

const referenceFits = ({ columns, weights }: Reference, features: number): boolean =>
  columns.length === features && columns.every(({ length }) => length === weights.length);

export function partsFit({ steps = [], predictor, reference }: Classifier, features: number): boolean {
  if (reference && !referenceFits(reference, features)) return false;
  if (steps.length > 0 && 'members' in predictor) return false;
  let inputs: number | null = features;
  for (const step of steps) inputs &&= outputCount(step, inputs);
  return inputs !== null && inputs > 0 && predictorFits(predictor, inputs);
}
