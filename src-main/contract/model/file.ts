import { z } from 'zod';
import { FORMAT_VERSION } from '../format-version.ts';
import { recipeSchema } from '../recipe.ts';
import { settingValuesSchema } from '../settings.ts';
import { modelTargetSchema, outputCountOf } from '../target.ts';
import { byPointSchema } from '../working-points.ts';
import { classifierSchema } from './classifier.ts';
import { partsFit } from './fits.ts';

export const MODEL_FORMAT = 'separatrix-model';

const partsSchema = z.object({
  format: z.literal(MODEL_FORMAT),
  version: z.literal(FORMAT_VERSION),
  recipe: recipeSchema,
  classifier: classifierSchema,
  target: modelTargetSchema.optional(),
  /** The chosen cut on the score. */
  cut: z.number().min(0).max(1).default(0.5),
  /** The signal that it was chosen for. */
  cutFor: z.string().optional(),
  /** The named working points, each with the rule that gave it. */
  points: byPointSchema({ cut: z.number().min(0).max(1), rule: z.string() }).optional(),
  training: z.object({
    learner: z.string(),
    settings: settingValuesSchema,
    seed: z.int(),
    samples: z.array(z.string()),
    /** Empty for an imported model. The accuracy is unweighted, at a score of 0.5. */
    metrics: z.array(
      z.object({
        part: z.enum(['train', 'test']),
        rows: z.int(),
        auc: z.number().optional(),
        aucError: z.number().optional(),
        accuracy: z.number().optional(),
        logLoss: z.number().optional(),
        /** A regression has only these two. */
        rmse: z.number().optional(),
        mae: z.number().optional(),
      }),
    ),
    /** Set for a model retrained on all events, whose metrics are those that it had while some were held out. */
    retrained: z.literal(true).optional(),
  }),
});

/** A model file: plain data, with all that is needed to score a new file. */
export const modelSchema = partsSchema.refine(
  ({ recipe, classifier, target }) =>
    partsFit(classifier, recipe.features.length, outputCountOf(target)) &&
    Boolean(classifier.discriminant) === (target?.kind === 'classes' && target.names.length > 2),
  { error: 'its parts do not fit each other or its features', when: ({ issues }) => issues.length === 0 },
);
export type Model = z.infer<typeof modelSchema>;
export type ModelCut = Pick<Model, 'cut' | 'cutFor' | 'points'>;
