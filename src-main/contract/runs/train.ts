// These runs make a model. Options name a model by the ID of the run that made it.
import { z } from 'zod';
import { type Analysis, chosenFeatures, eventNumberOf } from '../analysis.ts';
import {
  combinationOf,
  type Design,
  designOf,
  flattened,
  type LearnerChoice,
  signalWeighting,
} from '../design.ts';
import { InputError } from '../errors.ts';
import type { FitDetails } from '../model/details.ts';
import type { CutTable, Overtraining, Performance, RegressionPerformance } from '../performance.ts';
import type { CurvePoint } from '../progress.ts';
import { fileSentinelsSchema, type Recipe, recipeSchema } from '../recipe.ts';
import { modelInputs, routed, withRouting } from '../routing.ts';
import { settingValuesSchema } from '../settings.ts';
import { type StatedModel, statedModelSchema } from '../stated-model.ts';
import type { Discriminant, ModelTarget, TargetKind } from '../target.ts';
import { designIn, EVERY_TARGET, runKind, type RunRequest } from './kind.ts';

/** The named learner, or else the analysis's, with the settings that the analysis gives it. */
export function learnerChoice(analysis: Analysis, learner = analysis.learner): LearnerChoice {
  return { learner, settings: Object.hasOwn(analysis.settings, learner) ? analysis.settings[learner] : {} };
}

/** The same for a run's request, with what `signals=auto` comes to on these samples. */
export function trainingChoice(analysis: Analysis, name?: string): LearnerChoice {
  const { learner, settings } = learnerChoice(analysis, name);
  const isAuto = (settings.signals ?? 'auto') === 'auto';
  return { learner, settings: isAuto ? { ...settings, ...signalWeighting(analysis) } : settings };
}

/** The design that a run refits: the named learner's, or else the `model`'s, or else the analysis's. */
export function designToFit(analysis: Analysis, learner?: string, model?: RunRequest<unknown>): Design {
  if (!model || learner !== undefined) return designOf(trainingChoice(analysis, learner));
  const design = designIn(model);
  if (!design)
    throw new InputError('A model from a file cannot be refitted, and nor can one that is built on it.');
  return design;
}

/** The same for a run on all of `modelInputs`, and so with the analysis's categories and parameter. */
export function modelDesign(analysis: Analysis, learner?: string, model?: RunRequest<unknown>): Design {
  const design = designToFit(analysis, learner, model);
  return model && learner === undefined ? design : flattened(analysis.flat, routed(analysis, design));
}

/** The design of a stated model whose parent has these `features`. */
function statedDesign(analysis: Analysis, model: StatedModel, features: string[]): Design {
  if (model.kind === 'file' || model.kind === 'retrain')
    throw new InputError(`A ${model.kind} cannot be part of a design that is fitted as a whole.`);
  if (model.kind === 'learner') {
    const { learner = analysis.learner, settings = {} } = model;
    return modelDesign({ ...analysis, flat: null, settings: { [learner]: settings } }, learner);
  }
  const combines = ['average', 'stack', 'blend'].includes(model.kind);
  const children = model.children.map((child) => {
    const named = 'features' in child && child.features;
    const own = named ? withRouting(analysis, named) : combines ? features : undefined;
    return { ...statedDesign(analysis, child, own ?? features), features: own };
  });
  return { ...model, children } as Design;
}

/** A k-fold model scores no event with a member that saw it, so its training figures do not flatter it. */
export function isOutOfFold({ design }: { design: Design }): boolean {
  if (design.kind !== 'category' && design.kind !== 'parameter') return design.kind === 'kfold';
  const own = design.kind === 'category' ? design.own.flatMap(({ choice }) => choice ?? []) : [];
  return [...design.children, ...own.map(designOf)].every((child) => isOutOfFold({ design: child }));
}

interface FitResult extends LearnerChoice, FitDetails {
  /** `learner` and `settings` spell it as users type it. */
  design: Design;
  features: string[];
  /** A parameterised model is measured with every event at this value. */
  scoredAt?: { name: string; value: number };
  curve: CurvePoint[];
  /** The round that early stopping chose. */
  bestRound: number | null;
  /** What the learner did that the user might not expect, such as dropping the sign of weights. */
  notes: string[];
  fitSeconds: number;
}

/** The result of a run that leaves a classifier in its folder. */
export interface TrainResult extends FitResult {
  train: Performance;
  /** These two are null where no events, or not all the classes, are held out. */
  test: Performance | null;
  overtraining: Overtraining | null;
  /** A blend has out-of-fold scores of its own, on which a cut is chosen. */
  outOfFoldCuts?: CutTable;
  discriminant?: Discriminant;
}

export interface RegressionResult extends FitResult {
  target: Extract<ModelTarget, { kind: 'values' }>;
  train: RegressionPerformance;
  test: RegressionPerformance | null;
}

/** The result of any run that leaves a model in its folder. */
export type ModelResult = TrainResult | RegressionResult;

export const isRegression = (result: ModelResult): result is RegressionResult => 'target' in result;

export const targetOfResult = (result: ModelResult): TargetKind =>
  isRegression(result) ? 'regression' : result.discriminant ? 'multiclass' : 'binary';

/** The same for models that have learned the same thing. */
export const learnedBy = (result: ModelResult): string =>
  JSON.stringify(
    isRegression(result) ? result.target.expression : result.discriminant ? classNames(result) : null,
  );

/** Those of a multiclass model. */
export const classNames = (result: ModelResult): string[] | undefined =>
  isRegression(result) ? undefined : result.train.classes?.names;

export function requireClassifier(result: ModelResult): TrainResult {
  if (!isRegression(result)) return result;
  throw new InputError(
    'That model predicts a value, so it has no score to cut on, and no signal or background.',
  );
}

const train = runKind<ModelResult, CurvePoint>()({
  version: 2,
  title: 'Training',
  targets: EVERY_TARGET,
  makesModel: 'fitted',
  options: z.object({
    learner: z.string().optional(),
    /** These take the place of the analysis's. */
    settings: settingValuesSchema.optional(),
    /** This takes the place of a learner, for a node that neither settings nor another kind of run can state. */
    design: statedModelSchema.optional(),
  }),
  adjust: (analysis, { learner = analysis.learner, settings }) =>
    settings ? { ...analysis, settings: { ...analysis.settings, [learner]: settings } } : analysis,
  request(analysis, { learner, design: stated }) {
    const columns = modelInputs(analysis);
    const design = stated
      ? flattened(analysis.flat, statedDesign(analysis, stated, columns))
      : modelDesign(analysis, learner);
    return { input: { design }, parts: ['train', 'test'], columns };
  },
  // While the settings are still the analysis's, the new model goes on following them.
  repeat(options, then, today) {
    if (options.design) return options;
    const { learner, settings } = learnerChoice(then, options.learner);
    const follows = JSON.stringify(settings) === JSON.stringify(learnerChoice(today, learner).settings);
    return follows ? { learner } : { learner, settings };
  },
});

export function combinedDesign(method: 'average' | 'stack', used: RunRequest<unknown>[]): Design | undefined {
  const models = used.flatMap((request) => {
    const design = designIn(request);
    return design ? { design, features: request.columns } : [];
  });
  return models.length === used.length ? combinationOf(method, models) : undefined;
}

/** The models may have different features, but must share their training and test events. */
const combine = runKind<ModelResult, CurvePoint>()({
  version: 2,
  title: 'Combining models',
  targets: EVERY_TARGET,
  makesModel: 'fitted',
  options: z.object({
    models: z.array(z.string()).min(2, 'Choose at least two models.').max(30),
    method: z.enum(['average', 'stack']),
  }),
  basis: ({ models }) => models[0],
  uses: ({ models }) => models,
  request: (_, { method }, used) => ({
    input: { method, design: combinedDesign(method, used) },
    parts: ['train', 'test'],
    columns: [...new Set(used.flatMap(({ columns }) => columns))],
  }),
});

const retrain = runKind<ModelResult, CurvePoint>()({
  version: 2,
  title: 'Retraining on all events',
  targets: EVERY_TARGET,
  makesModel: 'fitted',
  options: z.object({ model: z.string() }),
  basis: ({ model }) => model,
  uses: ({ model }) => [model],
  request: (analysis, { model }, [earlier]) => ({
    input: { from: model, design: designIn(earlier) },
    parts: ['labelled', 'train'],
    columns: chosenFeatures(analysis),
  }),
});

/** This takes a copy of a model's file, so that the session does not depend on it. */
const modelCopy = runKind<Recipe>()({
  version: 2,
  title: 'Reading a model',
  targets: EVERY_TARGET,
  lane: 'short',
  /** `stamp` tells one version of the file from another. */
  options: z.object({ path: z.string(), stamp: z.string() }),
  request: (_, input) => ({ input, parts: [], columns: [] }),
});

/** This measures a model from a file on today's events. The call `openModel` orders it. */
const outsideModel = runKind<ModelResult>()({
  version: 2,
  title: 'Evaluating a model',
  targets: EVERY_TARGET,
  makesModel: 'read',
  /** `copy` is the run that copied the file. */
  options: fileSentinelsSchema.pick({ guess: true }).extend({
    name: z.string(),
    copy: z.string(),
    recipe: recipeSchema,
    notes: z.array(z.string()).default([]),
  }),
  uses: ({ copy }) => [copy],
  // The model must see its inputs exactly as it was trained to, whatever today's analysis does to those names.
  adjust: (analysis, { recipe }) => ({
    ...analysis,
    renames: [
      ...analysis.renames,
      ...recipe.renames.filter(({ from }) => !analysis.renames.some((own) => own.from === from)),
    ],
    sentinels: recipe.sentinels,
    objects: recipe.objects,
    formulas: [
      ...recipe.formulas,
      ...analysis.formulas.filter(({ name }) => !recipe.formulas.some((own) => own.name === name)),
    ],
    cuts: [...analysis.cuts, ...recipe.cuts.map((expression) => ({ expression, enabled: true }))],
    // A k-fold model must pick its members by the ID that it was trained with.
    eventId:
      recipe.eventId === null || recipe.eventId === eventNumberOf(analysis)
        ? analysis.eventId
        : [recipe.eventId],
    features: recipe.features,
    category: null,
    parameter: recipe.parameter ?? null,
    chosen: null,
  }),
  request: (analysis, { guess, notes }) => ({
    input: { guess, notes },
    parts: ['train', 'test'],
    columns: analysis.features,
  }),
});

export const modelRuns = { train, modelCopy, outsideModel, combine, retrain };
