// Factors that take some samples to others, in many variables at once.
import { z } from 'zod';

export const FACTOR = 'factor';
export const DEFAULT_CAP = 10;

/** Samples are named by the number of a source, which outlasts a change of name. */
const samples = z.array(z.int().nonnegative());

export const reweighterSchema = z.object({
  from: samples,
  to: samples,
  variables: z.array(z.string()),
  /** It is learned where this holds, in place of the analysis's cuts, and so stays as it is when they change. */
  region: z.string().nullable().default(null),
  /** No factor is larger. */
  cap: z.number().min(1.1).max(1e6).default(DEFAULT_CAP),
});
export type Reweighter = z.infer<typeof reweighterSchema>;

export const reweightingSchema = reweighterSchema.extend({
  /** The samples whose weight has the factor in it. */
  applied: samples.default([]),
});
export type Reweighting = z.infer<typeof reweightingSchema>;
