import { z } from 'zod';
import { figureStyleSchema } from './figures.ts';
import { fromDataSchema } from './from-data.ts';
import { flatSchema } from './flat.ts';
import { particleSchema } from './particles.ts';
import { formulaSchema, parameterSchema, renameSchema, sentinelSchema } from './recipe.ts';
import { reweightingSchema } from './reweighting.ts';
import { settingValuesSchema } from './settings.ts';
import { type Location, withFriendsSchema } from './sources.ts';
import { byPointSchema, scoreSchema, windowSchema, workingPointSchema } from './working-points.ts';

const names = z.array(z.string());

const sourceSchema = withFriendsSchema.extend({
  /** Given once, when the source is added. With the entry it identifies an event that has no ID. */
  number: z.int().nonnegative(),
  /** It reads that source's events again, and they keep their side of the split and their fold. */
  twinOf: z.int().nonnegative().optional(),
});
export type Source = z.infer<typeof sourceSchema>;

const scaleSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('factor'), factor: z.number() }),
  z.object({
    kind: z.literal('crossSection'),
    crossSection: z.number(),
    luminosity: z.number(),
    /** A number, the name of a total in the files, or an expression to sum over the entries. Null finds it. */
    sumOfWeights: z.union([z.number(), z.string().min(1)]).nullable(),
  }),
]);

/** TREE:BRANCH or HISTOGRAM:BIN, which no expression can be mistaken for. */
export const isTotalName = (text: string): boolean => /^[\w/.-]+:[^:]/.test(text);

/** A sum of weights as it is typed. */
export function parseSumOfWeights(text: string): number | string | null {
  if (text.trim() === '') return null;
  return Number.isFinite(Number(text)) ? Number(text) : text.trim();
}

/** The expression that a scale sums over the entries, if it gives one. */
export function summedExpression(scale: Sample['scale']): string | null {
  const given = scale.kind === 'crossSection' && scale.sumOfWeights;
  return typeof given === 'string' && !isTotalName(given) ? given : null;
}

/** The total in the files that a scale divides by, if it names one. */
export function totalNameOf(scale: Sample['scale']): string | null {
  const given = scale.kind === 'crossSection' && scale.sumOfWeights;
  return typeof given === 'string' && isTotalName(given) ? given : null;
}

export const sampleSchema = z.object({
  name: z.string().min(1),
  sources: z.array(sourceSchema).min(1),
  /** `labelled` takes each event's class from the label. `data` has no class. */
  role: z.enum(['signal', 'background', 'labelled', 'data']),
  use: z.enum(['split', 'train', 'test']).default('split'),
  scale: scaleSchema.default({ kind: 'factor', factor: 1 }),
  /** Replaces the analysis's weight for this sample. */
  weight: z.string().nullable().default(null),
  /** Leaves out the weight that its trees were saved with. */
  ignoreTreeWeight: z.boolean().optional(),
  /** The process that it is a part of. Without one it is a process of its own. */
  group: z.string().min(1).optional(),
  /** Only its own events must pass this, before the analysis's cuts. It is no part of a model. */
  cut: z.string().min(1).optional(),
  /** It is recorded data, which the analysis's `fromData` cuts and weights into its class. */
  fromData: z.literal(true).optional(),
  /** Each is a column with one value in all its events. */
  constants: z
    .array(z.object({ name: z.string().min(1), value: z.union([z.number(), z.string()]) }))
    .optional(),
});
export type Sample = z.infer<typeof sampleSchema>;

/** The text is an expression that replaces the event's weight, a tree that replaces its own, or a suffix of columns. */
export const variationSchema = z.object({
  name: z.string().min(1),
  kind: z.enum(['weight', 'tree', 'suffix']),
  text: z.string().min(1),
});
export type Variation = z.infer<typeof variationSchema>;

/** A column with a model for each of its values. */
const categorySchema = z.object({
  column: z.string().min(1),
  /** These categories take only some of the ticked features, or another learner or settings. */
  own: z
    .array(
      z.object({
        value: z.number(),
        features: names.optional(),
        choice: z.object({ learner: z.string(), settings: settingValuesSchema }).optional(),
      }),
    )
    .default([]),
});
export type Category = z.infer<typeof categorySchema>;

const splitSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('fraction'), test: z.number().min(0).max(1) }),
  /** The number of training events of each class. */
  z.object({ kind: z.literal('counts'), signal: z.int().positive(), background: z.int().positive() }),
  z.object({ kind: z.literal('expression'), test: z.string() }),
]);

const leftOutSchema = z.object({
  column: z.string(),
  kind: z.enum(['leak', 'constant', 'absent', 'variation']),
  /** Follows the column's name in a sentence: "looks like an ID". */
  reason: z.string(),
});
export type LeftOut = z.infer<typeof leftOutSchema>;

const guessSchema = z.object({
  text: z.string(),
  /** The first five are about samples, and `sentinel` and `column` about columns. The others take no names. */
  topic: z.enum([
    'trees',
    'role',
    'use',
    'weight',
    'reweighting',
    'scale',
    'sentinel',
    'column',
    'label',
    'features',
    'variations',
  ]),
  names,
  /** What the analysis said on that when the guess was made. */
  state: z.string(),
});
export type Guess = z.infer<typeof guessSchema>;

const expectedYield = z.number().positive();

/** How a trained model is judged. None of it changes a model. */
export const evaluationSchema = z.object({
  workingPoint: workingPointSchema.default({ kind: 'auto' }),
  /** Further cuts, which a saved model carries by their names. */
  points: byPointSchema({ at: workingPointSchema }).optional(),
  /** Yields are counted only here. */
  window: windowSchema.optional(),
  /** By signal, a score that it has in place of the working point's. */
  signalCuts: z.record(z.string(), scoreSchema).default({}),
  /** The signal that is on show, and whose cut a saved or exported model carries. Null is the first. */
  signal: z.string().nullable().default(null),
  /** Each class's yield before the cut, in place of its sum of weights. */
  expected: z
    .object({
      signal: expectedYield.nullable().default(null),
      background: expectedYield.nullable().default(null),
    })
    .nullable()
    .default(null),
  /** By sample, a yield in place of its share of its class's. Of a sample with both classes, it is the signal's. */
  sampleYields: z.record(z.string(), expectedYield).default({}),
  /** The relative systematic uncertainty on the background. */
  systematic: z.number().min(0).max(10).default(0),
  /** Otherwise signal samples are alternative hypotheses, each with its own result. */
  sumSignals: z.boolean().default(false),
  /** The inner edges of the fit's bins, where they were set by hand. */
  fitEdges: z.array(scoreSchema).optional(),
  /** Shows unlabelled data past the cut. */
  unblinded: z.boolean().default(false),
});
export type Evaluation = z.infer<typeof evaluationSchema>;

const targetSchema = z.discriminatedUnion('kind', [
  /**
   * A class for each value of the label, and for each group of the other samples. Each is still signal or background, and
   * `weights` says how much it counts on that side of the discriminant, in place of its share of the side's yield.
   */
  z.object({ kind: z.literal('classes'), weights: z.record(z.string(), z.number().min(0)).default({}) }),
  /** A regression of this column or formula, on every sample but the unlabelled ones. */
  z.object({ kind: z.literal('values'), column: z.string() }),
]);

/** Everything that the user has decided. A click or a flag edits it, and nothing else decides a result. */
export const analysisSchema = z.object({
  samples: z.array(sampleSchema).default([]),
  nextSourceNumber: z.int().nonnegative().default(0),
  renames: z.array(renameSchema).default([]),
  captions: z.array(z.object({ column: z.string(), title: z.string(), unit: z.string() })).default([]),
  sentinels: z.array(sentinelSchema).default([]),
  objects: z.string().nullable().default(null),
  formulas: z.array(formulaSchema).default([]),
  /** The expressions of the formulas that were taken from a search's list, until they are changed. */
  proposed: names.default([]),
  /** Each corrects the particle of its name that is found among the columns, or adds one. */
  particles: z.array(particleSchema).default([]),
  /** A list is never a feature, so this is how the user keeps one out of constructed formulas. */
  unusedLists: names.default([]),
  cuts: z.array(z.object({ expression: z.string(), enabled: z.boolean() })).default([]),
  /** Of the rows that agree in all these columns, only the first is kept. Empty keeps every row. */
  distinctBy: names.default([]),
  /** Rows that agree in all these columns are copies, which share a side of the split and a fold. Null looks for none. */
  copiesBy: names.nullable().default([]),
  /** The column or formula that gives the class in `labelled` samples, and its values for each class. */
  label: z.object({ column: z.string(), signal: names, background: names }).nullable().default(null),
  /** What is learned, if not signal against background. */
  target: targetSchema.nullable().default(null),
  weight: z.string().nullable().default(null),
  fromData: fromDataSchema.nullable().default(null),
  reweighting: reweightingSchema.nullable().default(null),
  /** The column whose values name the processes, in place of the samples' groups. */
  groupBy: z.string().nullable().default(null),
  variations: z.array(variationSchema).default([]),
  eventId: names.default([]),
  spectators: names.default([]),
  /** Existing taggers' outputs, which are measured beside the models. */
  rivals: names.default([]),
  /** The columns that are ranked and may be chosen. */
  features: names.default([]),
  /** Columns that were kept out of the features unasked, and why. One that is put back is not taken out again. */
  leftOut: z.array(leftOutSchema).default([]),
  /** The features ticked for training. Null is all of them. */
  chosen: names.nullable().default(null),
  featureSets: z.array(z.object({ name: z.string().min(1), features: names })).default([]),
  split: splitSchema.default({ kind: 'fraction', test: 0.3 }),
  seed: z.int().min(0).max(0xffffffff).default(1),
  category: categorySchema.nullable().default(null),
  /** One model serves every value that the signal has in this column. */
  parameter: parameterSchema.nullable().default(null),
  learner: z.string().default('bdt'),
  /** By learner, the settings that differ from its defaults. */
  settings: z.record(z.string(), settingValuesSchema).default({}),
  /** Models are trained to have a score that is flat in these variables. */
  flat: flatSchema.nullable().default(null),
  /** By selector, the settings that differ from its defaults. */
  selectorSettings: z.record(z.string(), settingValuesSchema).default({}),
  /** Where the user pinned nodes of the correlation network. */
  networkPins: z.array(z.object({ feature: z.string(), x: z.number(), y: z.number() })).default([]),
  evaluation: evaluationSchema.prefault({}),
  figures: figureStyleSchema.prefault({}),
  /** What was decided unasked, until the user has confirmed it. No result depends on it. */
  guesses: z.array(guessSchema).default([]),
});
export type Analysis = z.infer<typeof analysisSchema>;

export function emptyAnalysis(): Analysis {
  return analysisSchema.parse({});
}

export function sourcesOf({ samples }: Analysis): Source[] {
  return samples.flatMap(({ sources }) => sources);
}

/** The sources, and the friends that were added to them. */
export function locationsOf(analysis: Analysis): Location[] {
  return sourcesOf(analysis).flatMap((source) => [source, ...(source.friends ?? [])]);
}

/** The column of the event ID that deals a k-fold model's folds: of run, block and event, the event. */
export function eventNumberOf({ eventId }: Analysis): string | null {
  return eventId.findLast((name) => /eve?n?t/i.test(name)) ?? eventId.at(-1) ?? null;
}

/** The features that a model is trained on, in order. */
export function chosenFeatures({ features, chosen }: Analysis): string[] {
  if (chosen === null) return features;
  const ticked = new Set(chosen);
  return features.filter((name) => ticked.has(name));
}

/** The part of an analysis that decides its events, their split and their features. */
export function eventsPart(analysis: Analysis): Partial<Analysis> {
  const others = [
    'seed',
    'learner',
    'settings',
    'flat',
    'selectorSettings',
    'networkPins',
    'evaluation',
    'figures',
    'guesses',
  ];
  return Object.fromEntries(Object.entries(analysis).filter(([key]) => !others.includes(key)));
}
