import { z } from 'zod';
import { recipeSchema } from '../recipe.ts';
import { settingValuesSchema } from '../settings.ts';
import { classifierSchema } from './classifier.ts';

export const MODEL_FORMAT = 'separatrix-model';
export const MODEL_VERSION = 1;

/** A model file: plain data, with all that is needed to score a new file. */
export const modelSchema = z.object({
  format: z.literal(MODEL_FORMAT),
  version: z.literal(MODEL_VERSION),
  recipe: recipeSchema,
  classifier: classifierSchema,
  training: z.object({
    learner: z.string(),
    settings: settingValuesSchema,
    seed: z.int(),
    samples: z.array(z.string()),
    testAuc: z.number().nullable(),
  }),
});
export type Model = z.infer<typeof modelSchema>;
