import { z } from 'zod';
import { eventNumberOf } from '../analysis.ts';
import { fileSentinelsSchema, type Recipe, recipeSchema } from '../recipe.ts';
import { runKind } from './kind.ts';
import type { TrainResult } from './train.ts';

/** Takes a copy of a model's file, so that the session does not depend on it. */
export const modelCopy = runKind<Recipe>()({
  version: 2,
  title: 'Reading a model',
  lane: 'short',
  /** `stamp` tells one version of the file from another. */
  options: z.object({ path: z.string(), stamp: z.string() }),
  request: (_, input) => ({ input, parts: [], columns: [] }),
});

/** Measures a model from a file on today's events. The call `openModel` orders it. */
export const outsideModel = runKind<TrainResult>()({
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
