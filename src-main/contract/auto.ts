import { z } from 'zod';
import { failureSchema } from './session.ts';

/** One thing that Auto did. Its choice is in the analysis, where it can be changed. */
const stepSchema = z.object({
  title: z.string(),
  /** All that it has decided so far, in sentences. */
  outcome: z.string(),
  done: z.boolean(),
  runs: z.array(z.string()),
});
export type AutoStep = z.infer<typeof stepSchema>;

/** What one press of the Auto button did. */
export const autoAccountSchema = z.object({
  steps: z.array(stepSchema),
  /** The run of its model, once that is trained. */
  model: z.string().nullable(),
  /** Why it stopped before that, which may be that it was cancelled. */
  failure: failureSchema.nullable(),
  /** The ID that a training would have had on the analysis as Auto left it. */
  left: z.string(),
});
export type AutoAccount = z.infer<typeof autoAccountSchema>;

/** The latest account. */
export interface AutoState extends Omit<AutoAccount, 'left'> {
  running: boolean;
  /** The events, features, learner or settings are no longer as Auto left them. */
  stale: boolean;
}

export const NO_AUTO: AutoState = { running: false, steps: [], model: null, failure: null, stale: false };
