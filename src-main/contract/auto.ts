import { z } from 'zod';
import { searchLimits, singleBdtSchema } from './runs/portfolio.ts';
import { failureSchema } from './session.ts';

export const autoOptionsSchema = searchLimits.extend({
  seconds: z.number().min(1).max(86_400).default(60),
  construct: z.boolean().default(true),
});
export type AutoOptions = z.infer<typeof autoOptionsSchema>;

/** One thing that Auto did. */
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
  /** It is offered beside an ensemble. */
  singleBdt: singleBdtSchema.nullable().default(null),
  /** Why it stopped before that, which may be that it was cancelled. */
  failure: failureSchema.nullable(),
  /** The ID that a search for models would have had on the analysis as Auto left it. */
  left: z.string(),
});
export type AutoAccount = z.infer<typeof autoAccountSchema>;

/** The latest account. */
export interface AutoState extends Omit<AutoAccount, 'left'> {
  running: boolean;
  /** It has been asked to finish with its best so far. */
  stopping: boolean;
  /** The events or features are no longer as Auto left them. */
  stale: boolean;
}

export const NO_AUTO: AutoState = {
  running: false,
  stopping: false,
  steps: [],
  model: null,
  singleBdt: null,
  failure: null,
  stale: false,
};
