import { z } from 'zod';

const numbers = z.array(z.number());

/** Straight lines between points, and level beyond the first and last. */
export const curveSchema = z
  .object({ x: numbers.min(1), y: numbers })
  .refine(({ x, y }) => x.length === y.length, 'expected a y for each x')
  .refine(({ x }) => x.every((value, at) => at === 0 || value > x[at - 1]), 'expected x to rise');
export type Curve = z.infer<typeof curveSchema>;

/** Standardised values are held within this, so that no input, however wild, overflows a model. */
export const STANDARD_LIMIT = 1000;

/** Each step turns a list of float32 inputs into another. */
export const stepSchema = z.discriminatedUnion('kind', [
  /** NaN and ±∞ become the fill. Each `flagged` input adds one at the end: 1 where it was filled, else 0. */
  z.object({ kind: z.literal('impute'), fill: numbers, flagged: z.array(z.int().nonnegative()) }),
  /** (x − mean) × factor, held within `STANDARD_LIMIT` of 0. */
  z.object({ kind: z.literal('standardise'), mean: numbers, factor: numbers }),
  z.object({ kind: z.literal('gaussianise'), curves: z.array(curveSchema) }),
  /** Each row times the inputs gives one output. */
  z.object({ kind: z.literal('project'), matrix: z.array(numbers).min(1) }),
]);
export type Step = z.infer<typeof stepSchema>;

export function withFlagNames(names: string[], flagged: number[]): string[] {
  return [...names, ...flagged.map((input) => `${names[input]} is missing`)];
}

/** What the outputs of the steps are called. None keeps its feature's name, as a cut on it is no cut on the feature. */
export function inputNames(steps: Step[], features: string[]): string[] {
  const last = steps.at(-1);
  if (!last) return features;
  if (last.kind === 'project') return last.matrix.map((_, output) => `component ${output + 1}`);
  const flagged = steps.flatMap((step) => (step.kind === 'impute' ? step.flagged : []));
  const state = { impute: 'imputed', standardise: 'standardised', gaussianise: 'Gaussianised' }[last.kind];
  return withFlagNames(features, flagged).map((name) => `${name} (${state})`);
}
