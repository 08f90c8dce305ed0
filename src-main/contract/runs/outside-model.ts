import { z } from 'zod';
import { recipeSchema } from '../recipe.ts';
import { runKind } from './kind.ts';
import type { TrainResult } from './train.ts';

/** Measures a model from a file on today's events. The call `openModel` orders it. */
export const outsideModel = runKind<TrainResult>()({
  version: 1,
  title: 'Evaluating a model',
  /** `copy` is the engine's own copy of the file, named by its hash. */
  options: z.object({ name: z.string(), copy: z.string(), recipe: recipeSchema }),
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
    features: recipe.features,
    chosen: null,
  }),
  request: (analysis, { copy }) => ({
    input: { copy },
    parts: ['train', 'test'],
    columns: analysis.features,
  }),
});
