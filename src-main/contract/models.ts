import { z } from 'zod';
import { autoOptionsSchema } from './auto.ts';
import { byId, call, type CallsOf, nothing, path } from './calls.ts';
import type { Review } from './findings.ts';
import type { TrainingEstimate } from './model/details.ts';
import type { MetricDescription } from './performance.ts';
import { fileSentinelsSchema } from './recipe.ts';
import type { Run } from './runs/index.ts';
import type { Method } from './settings.ts';
import type { NamedCut } from './working-points.ts';

/** The cut on the score that the analysis's working point gives a model. The test events have no part in it. */
export interface ChosenCut {
  /** The signal on show, whose cut a saved model carries. */
  signal: string;
  score: number;
  /** One for each hypothesis. */
  bySignal: { name: string; score: number }[];
  /** How it was chosen, in a sentence. */
  reason: string;
  /** The named working points, for the signal on show. */
  points?: NamedCut[];
  /** The figure of merit that it maximises, along the scores that it was chosen on. */
  scan?: { title: string; source: string; values: { score: number; value: number }[] };
}

/** Data are blinded for all the signals at once. */
export const loosestCut = ({ bySignal }: ChosenCut): number =>
  Math.min(...bySignal.map(({ score }) => score));

/** Calls about trained models. `id` is the run that made the model. */
export const modelCalls = {
  learners: call<Method[]>()(nothing),
  metrics: call<MetricDescription[]>()(nothing),
  trainingEstimates: call<TrainingEstimate[]>()(z.object({ rows: z.int().min(0), features: z.int().min(0) })),
  /** Starts training each of these learners, in turn, with its own settings. */
  trainAll: call<Run<'train'>[]>()(z.object({ learners: z.array(z.string()) })),
  /** It may first cross-validate, as a job, to choose on out-of-fold scores. */
  chosenCut: call<ChosenCut>()(byId),
  /** What it would be if no cut had been set by hand. */
  proposedCut: call<ChosenCut>()(byId),
  /** The automatic review at a cut on the score. The runs `sculpting` and `mismodelling` hold its plots. */
  review: call<Review>()(byId.extend({ cut: z.number().min(0).max(1) })),
  /** Starts measuring a model file on today's events, beside the models trained here. `at` is a value of its parameter. */
  openModel: call<Run>()(fileSentinelsSchema.extend({ path, at: z.number().optional() })),
  saveModel: call()(byId.extend({ path })),
  /** Writes a search's best finished trial into the analysis, and starts training with it. `id` is the search. */
  adoptTuning: call<Run>()(byId),
  /** Constructs, selects, tries models and blends them, and answers with the model's run. Cancelling any of its jobs stops it. */
  auto: call<Run>()(autoOptionsSchema),
  /** Auto then finishes with its best model so far. */
  stopAuto: call()(nothing),
};
export type ModelApi = CallsOf<typeof modelCalls>;
