// These kinds of model stand alone, bar trees. docs/development/model-file.md gives each one's arithmetic.
import { z } from 'zod';
import { curveSchema } from './steps.ts';

/** Packed numbers are little-endian float32 in base64. As JSON numbers, a model that stores events would be four times the size. */
const packedSchema = z.string().regex(/^[A-Za-z0-9+/]*={0,2}$/, 'expected base64');

export function packedLength(text: string): number {
  const padding = text.endsWith('==') ? 2 : Number(text.endsWith('='));
  return ((text.length / 4) * 3 - padding) / 4;
}

const numbers = z.array(z.number());

const linearSchema = z.object({
  kind: z.literal('linear'),
  intercept: z.number(),
  coefficients: numbers,
});
export type Linear = z.infer<typeof linearSchema>;

/** `weights` has a row for each input, and a column for each of the `biases`. */
const layerSchema = z.object({ weights: packedSchema, biases: packedSchema });

/** The kernels number them in this order. */
export const ACTIVATIONS = ['relu', 'tanh', 'silu'] as const;
export type Activation = (typeof ACTIVATIONS)[number];

/** The activation follows every layer but the last, which gives the model's outputs. */
const networkSchema = z.object({
  kind: z.literal('network'),
  activation: z.enum(ACTIVATIONS),
  layers: z.array(layerSchema).min(1),
});
export type Network = z.infer<typeof networkSchema>;

/** The margin is the intercept plus the sum of coefficient × exp(−gamma × squared distance) over the points. */
const kernelSchema = z.object({
  kind: z.literal('kernel'),
  gamma: z.number().positive(),
  intercept: z.number(),
  /** There is a row for each coefficient. */
  points: packedSchema,
  coefficients: packedSchema,
});
export type Kernel = z.infer<typeof kernelSchema>;

/** The margin is the log of the ratio of signal to background votes among the k nearest points. */
const neighboursSchema = z.object({
  kind: z.literal('neighbours'),
  k: z.int().positive(),
  /** It is added to each class's votes, so that a unanimous margin is finite. */
  prior: z.number().positive(),
  /** There is a row for each vote. */
  points: packedSchema,
  /** They are positive for signal and negative for background. */
  votes: packedSchema,
});
export type Neighbours = z.infer<typeof neighboursSchema>;

/** The output is the weighted mean of the values of the k nearest points, or else there is one for each quantile of them. */
const neighbourValuesSchema = z.object({
  kind: z.literal('neighbour-values'),
  k: z.int().positive(),
  /** There is a row for each weight and value. */
  points: packedSchema,
  weights: packedSchema,
  values: packedSchema,
  quantiles: z.array(z.number().gt(0).lt(1)),
  /** One is added to each output. */
  intercepts: numbers,
});
export type NeighbourValues = z.infer<typeof neighbourValuesSchema>;

/** The margin is the intercept plus, for each input, the log of signal's density over background's. */
const densitiesSchema = z.object({
  kind: z.literal('densities'),
  intercept: z.number(),
  ratios: z.array(z.object({ curve: curveSchema, missing: z.number() })),
});
export type Densities = z.infer<typeof densitiesSchema>;

/** A window is passed when low ≤ value < high, compared as doubles. Null leaves that side open. */
const windowSchema = z.object({
  feature: z.int().nonnegative(),
  low: z.number().nullable(),
  high: z.number().nullable(),
  missingPasses: z.boolean(),
});
export type Window = z.infer<typeof windowSchema>;

/** The margin is that of the first box whose every window the event passes. The tightest box is first. */
const boxesSchema = z.object({
  kind: z.literal('boxes'),
  boxes: z.array(z.object({ windows: z.array(windowSchema), margin: z.number() })),
  outside: z.number(),
});
export type Boxes = z.infer<typeof boxesSchema>;

export const standaloneSchemas = [
  linearSchema,
  networkSchema,
  kernelSchema,
  neighboursSchema,
  neighbourValuesSchema,
  densitiesSchema,
  boxesSchema,
] as const;
export type Standalone = z.infer<(typeof standaloneSchemas)[number]>;
