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

function layersFit({ layers }: Network, inputs: number, outputs: number): boolean {
  const sizes = [inputs, ...layers.map(({ biases }) => packedLength(biases))];
  return (
    sizes.at(-1) === outputs &&
    layers.every(({ weights }, at) => sizes[at] > 0 && isTable(weights, sizes[at], sizes[at + 1]))
  );
}

function predictorFits(predictor: Predictor, inputs: number, outputs: number): boolean {
  if (outputs > 1 && ['linear', 'kernel', 'neighbours', 'densities', 'boxes'].includes(predictor.kind))
    return false;
  switch (predictor.kind) {
    case 'trees':
      return (
        (predictor.intercepts?.length ?? 1) === outputs &&
        predictor.trees.length % outputs === 0 &&
        predictor.trees.every(({ feature }) => feature.every((input) => input < inputs))
      );
    case 'linear':
      return predictor.coefficients.length === inputs;
    case 'network':
      return layersFit(predictor, inputs, outputs);
    case 'kernel':
      return isTable(predictor.points, packedLength(predictor.coefficients), inputs);
    case 'neighbours': {
      const count = packedLength(predictor.votes);
      return predictor.k <= count && isTable(predictor.points, count, inputs);
    }
    case 'neighbour-values': {
      const { k, points, weights, values, quantiles, intercepts } = predictor;
      const count = packedLength(weights);
      return (
        k <= count &&
        isTable(points, count, inputs) &&
        isTable(values, count, 1) &&
        (quantiles.length || 1) === outputs &&
        intercepts.length === outputs
      );
    }
    case 'densities':
      return predictor.ratios.length === inputs;
    case 'boxes':
      return predictor.boxes.every(({ windows }) => windows.every(({ feature }) => feature < inputs));
    case 'ensemble': {
      const byClass = predictor.combines === 'classes';
      return (
        (!byClass || (outputs > 2 && predictor.members.length === outputs)) &&
        (predictor.intercepts?.length ?? outputs) === outputs &&
        predictor.members.every(
          (member) =>
            member.inputs.every((input) => input < inputs) &&
            partsFit(member.classifier, member.inputs.length, byClass ? 1 : outputs),
        )
      );
    }
    case 'folds':
      return predictor.members.every((member) => partsFit(member, inputs, outputs));
    case 'categories': {
      const { input, values, members } = predictor;
      return (
        input < inputs &&
        values.every((value, at) => value === Math.fround(value) && (at === 0 || value > values[at - 1])) &&
        members.length === values.length + 1 &&
        members.every((member) => partsFit(member, inputs, outputs))
      );
    }
  }
}

const referenceFits = ({ columns, weights }: Reference, features: number): boolean =>
  columns.length === features && columns.every(({ length }) => length === weights.length);

export function partsFit(
  { steps = [], predictor, reference, discriminant }: Classifier,
  features: number,
  outputs = 1,
): boolean {
  const isSide = (weights: number[]): boolean => weights.length === outputs && weights.some(Boolean);
  if (discriminant && !Object.values(discriminant).every(isSide)) return false;
  if (reference && !referenceFits(reference, features)) return false;
  if (steps.length > 0 && 'members' in predictor) return false;
  let inputs: number | null = features;
  for (const step of steps) inputs &&= outputCount(step, inputs);
  return inputs !== null && inputs > 0 && predictorFits(predictor, inputs, outputs);
}
