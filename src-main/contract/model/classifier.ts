import { z } from 'zod';
import { treesSchema } from './trees.ts';

/** The kinds of trained model. Scoring, plots and formats know these, and not the learners that made them. */
export const predictorSchema = z.discriminatedUnion('kind', [treesSchema]);
export type Predictor = z.infer<typeof predictorSchema>;

export const classifierSchema = z.object({ predictor: predictorSchema });
export type Classifier = z.infer<typeof classifierSchema>;
