// These runs make a model. Options name a model by the ID of the run that made it.
import { z } from 'zod';
import { type Analysis, chosenFeatures, eventNumberOf } from '../analysis.ts';
import { type LearnerChoice, signalWeighting } from '../design.ts';
import type { FitDetails } from '../model/details.ts';
import type { Overtraining, Performance } from '../performance.ts';
import type { CurvePoint } from '../progress.ts';
import { fileSentinelsSchema, type Recipe, recipeSchema } from '../recipe.ts';
import { settingValuesSchema } from '../settings.ts';
import { runKind } from './kind.ts';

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

/** A k-fold model scores no event with a member that saw it, so its training figures do not flatter it. */
export const isOutOfFold = ({ settings }: LearnerChoice): boolean => settings.ensemble === 'kfold';

/** The result of any run that leaves a model in its folder. */
export interface TrainResult extends LearnerChoice, FitDetails {
  features: string[];
  train: Performance;
  /** These two are null where no events, or only one class, are held out. */
  test: Performance | null;
  overtraining: Overtraining | null;
  curve: CurvePoint[];
  /** The round that early stopping chose. */
  bestRound: number | null;
  /** What the learner did that the user might not expect, such as dropping the sign of weights. */
  notes: string[];
  fitSeconds: number;
}

const train = runKind<TrainResult, CurvePoint>()({
  version: 2,
  title: 'Training',
  /** `settings` take the place of the analysis's. */
  options: z.object({ learner: z.string().optional(), settings: settingValuesSchema.optional() }),
  adjust: (analysis, { learner = analysis.learner, settings }) =>
    settings ? { ...analysis, settings: { ...analysis.settings, [learner]: settings } } : analysis,
  request: (analysis, { learner }) => ({
    input: trainingChoice(analysis, learner),
    parts: ['train', 'test'],
    columns: chosenFeatures(analysis),
  }),
  // While the settings are still the analysis's, the new model goes on following them.
  repeat(options, then, today) {
    const { learner, settings } = learnerChoice(then, options.learner);
    const follows = JSON.stringify(settings) === JSON.stringify(learnerChoice(today, learner).settings);
    return follows ? { learner } : { learner, settings };
  },
});

/** The models may have different features, but must share their training and test events. */
const combine = runKind<TrainResult, CurvePoint>()({
  version: 2,
  title: 'Combining models',
  options: z.object({
    models: z.array(z.string()).min(2, 'Choose at least two models.').max(30),
    method: z.enum(['average', 'stack']),
  }),
  basis: ({ models }) => models[0],
  uses: ({ models }) => models,
  request: (_, { method }, used) => ({
    input: { method },
    parts: ['train', 'test'],
    columns: [...new Set(used.flatMap(({ columns }) => columns))],
  }),
});

const retrain = runKind<TrainResult, CurvePoint>()({
  version: 2,
  title: 'Retraining on all events',
  options: z.object({ model: z.string() }),
  basis: ({ model }) => model,
  uses: ({ model }) => [model],
  request: (analysis, { model }) => ({
    input: { from: model },
    parts: ['labelled', 'train'],
    columns: chosenFeatures(analysis),
  }),
});

/** Takes a copy of a model's file, so that the session does not depend on it. */
const modelCopy = runKind<Recipe>()({
  version: 2,
  title: 'Reading a model',
  lane: 'short',
  /** `stamp` tells one version of the file from another. */
  options: z.object({ path: z.string(), stamp: z.string() }),
  request: (_, input) => ({ input, parts: [], columns: [] }),
});

/** Measures a model from a file on today's events. The call `openModel` orders it. */
const outsideModel = runKind<TrainResult>()({
  version: 2,
  title: 'Evaluating a model',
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
    chosen: null,
  }),
  request: (analysis, { guess, notes }) => ({
    input: { guess, notes },
    parts: ['train', 'test'],
    columns: analysis.features,
  }),
});

export const modelRuns = { train, modelCopy, outsideModel, combine, retrain };
