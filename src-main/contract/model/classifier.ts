import { z } from 'zod';
import { type Discriminant, discriminantSchema } from '../target.ts';
import { type Standalone, standaloneSchemas } from './predictors.ts';
import { type Step, stepSchema } from './steps.ts';
import { type Trees, treesSchema } from './trees.ts';

export interface Ensemble {
  kind: 'ensemble';
  /**
   * Each output is the intercept plus the weighted sum of the members', or plus the logit of their weighted mean score.
   * With `classes`, each member sets one class against the rest, whose logit is the log of the sigmoid of its weighted
   * margin plus the intercept.
   */
  combines: 'margins' | 'scores' | 'classes';
  intercept: number;
  /** With K outputs, these may replace `intercept`. */
  intercepts?: number[];
  /** `inputs` are the positions, among the ensemble's inputs, of the member's own. */
  members: { weight: number; inputs: number[]; classifier: Classifier }[];
}

/** The margin is that of the member at the event's ID modulo their number, which never trained on it. */
export interface Folds {
  kind: 'folds';
  members: Classifier[];
}

/** The margin is that of the member at the place of the `input`'s value among `values`. The last member takes any other event. */
export interface Categories {
  kind: 'categories';
  input: number;
  /** They rise, and are compared as float32. */
  values: number[];
  members: Classifier[];
}

export const MAX_CATEGORIES = 50;

/** One member alone scores each event, and every member takes all the inputs. */
export type Routed = Folds | Categories;

export const isRouted = (predictor: Predictor): predictor is Routed =>
  predictor.kind === 'folds' || predictor.kind === 'categories';

/** How trees and ensembles hold a number for each output. */
export const interceptsOf = (values: number[]): Pick<Ensemble, 'intercept' | 'intercepts'> =>
  values.length === 1 ? { intercept: values[0] } : { intercept: 0, intercepts: values };

/** It gives every event these outputs. */
export const constantClassifier = (outputs: number[]): Classifier => ({
  predictor: { kind: 'trees', ...interceptsOf(outputs), trees: [] },
});

export const isConstant = ({ predictor }: Classifier): boolean =>
  predictor.kind === 'trees' && predictor.trees.length === 0;

/** The kinds of trained model. Scoring, plots and formats know these, and not the learners that made them. */
export type Predictor = Trees | Standalone | Ensemble | Routed;

/** An estimate of Shapley values takes a walk from each of so many reference events. A model keeps the most. */
export const WALKS = { least: 4, most: 128 };

const referenceSchema = z.object({
  /** One for each feature, with a value for each event. Null is missing. */
  columns: z.array(z.array(z.number().nullable())),
  /** The events were drawn by the size of their weights, so only the signs are left. */
  weights: z.array(z.literal([1, -1])).min(WALKS.least),
});
/** Some training events, one class after the other, with which Shapley values compare an event. Scoring does not read them. */
export type Reference = z.infer<typeof referenceSchema>;

export interface Classifier {
  /** Preprocessing, in order, from the features to the predictor's inputs. A model with members leaves it to them. */
  steps?: Step[];
  predictor: Predictor;
  /** Members that have none use these. Trees with covers need none. */
  reference?: Reference;
  /** It makes one margin of the outputs of three or more classes. Members have none. */
  discriminant?: Discriminant;
}

/** How deep ensembles may lie within ensembles. */
export const MAX_NESTING = 8;

function nestedSchema(depth: number): z.ZodType<Classifier> {
  const member =
    depth < MAX_NESTING
      ? z.lazy(() => nestedSchema(depth + 1))
      : z.never({ error: `ensembles may be nested at most ${MAX_NESTING} deep` });
  const weighted = z.object({
    weight: z.number(),
    inputs: z.array(z.int().nonnegative()),
    classifier: member,
  });
  return z.object({
    steps: z.array(stepSchema).optional(),
    predictor: z.discriminatedUnion('kind', [
      treesSchema,
      ...standaloneSchemas,
      z.object({
        kind: z.literal('ensemble'),
        combines: z.enum(['margins', 'scores', 'classes']),
        intercept: z.number(),
        intercepts: z.array(z.number()).optional(),
        members: z.array(weighted).min(1),
      }),
      z.object({ kind: z.literal('folds'), members: z.array(member).min(2).max(100) }),
      z.object({
        kind: z.literal('categories'),
        input: z.int().nonnegative(),
        values: z.array(z.number()).min(1).max(MAX_CATEGORIES),
        members: z.array(member),
      }),
    ]),
    reference: referenceSchema.optional(),
    discriminant: discriminantSchema.optional(),
  });
}

export const classifierSchema = nestedSchema(0);

export function membersOf({ predictor }: Classifier): Classifier[] {
  if (isRouted(predictor)) return predictor.members;
  return predictor.kind === 'ensemble' ? predictor.members.map(({ classifier }) => classifier) : [];
}

/** Whether scoring needs each event's integer ID as well as its features. */
export function needsEventId(classifier: Classifier): boolean {
  return classifier.predictor.kind === 'folds' || membersOf(classifier).some(needsEventId);
}
