import { sum } from 'd3-array';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { Coefficients } from '../../contract/model/details.ts';
import { withFlagNames } from '../../contract/model/steps.ts';

/** A linear model's coefficients, taken back through any rotation and scaling to the features. */
export function coefficientsOf(
  { steps = [], predictor }: Classifier,
  features: string[],
): Coefficients | undefined {
  if (predictor.kind !== 'linear') return undefined;
  const names = withFlagNames(features, steps.find((step) => step.kind === 'impute')?.flagged ?? []);
  const rotation = steps.find((step) => step.kind === 'project');
  const scaling = steps.find((step) => step.kind === 'standardise');
  const { intercept, coefficients } = predictor;
  const terms = names.map((name, input) => {
    const scaled = rotation
      ? sum(rotation.matrix, (row, output) => row[input] * coefficients[output])
      : coefficients[input];
    return { name, scaled, raw: scaling ? scaled * scaling.factor[input] : null };
  });
  if (!scaling) return { intercept: null, terms };
  return { intercept: intercept - sum(terms, ({ raw }, input) => (raw ?? 0) * scaling.mean[input]), terms };
}
