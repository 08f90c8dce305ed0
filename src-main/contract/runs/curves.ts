// Runs that refit a learner many times on the training events.
import { z } from 'zod';
import type { Analysis } from '../analysis.ts';
import { type Design, weightingOf } from '../design.ts';
import type { RocBand } from '../performance.ts';
import { modelInputs } from '../routing.ts';
import type { SettingValue } from '../settings.ts';
import { foldCountSchema, refitOptions, type Spread } from './cross-validate.ts';
import { EVERY_TARGET, runKind, type RunRequest } from './kind.ts';
import { modelDesign } from './train.ts';
import { axisSchema } from './tune.ts';

const refit = { version: 2, basis: ({ model }: { model?: string }) => model };

function refitRequest<Options extends z.infer<typeof refitOptions>>(
  analysis: Analysis,
  { learner, model, ...input }: Options,
  [used]: RunRequest<unknown>[],
): RunRequest<Omit<Options, 'learner' | 'model'> & { design: Design }> {
  const design = modelDesign(analysis, learner, model === undefined ? undefined : used);
  return {
    input: { ...input, design },
    parts: ['train'],
    columns: modelInputs(analysis),
    weights: weightingOf(design),
  };
}

/** The target's main metric over folds, on the events trained on and on those held out. */
export interface CurveStep<X> {
  x: X;
  train: Spread;
  validation: Spread;
}

/** Against the number of training events. */
const learningCurve = runKind<CurveStep<number>[], CurveStep<number>>()({
  ...refit,
  title: 'Learning curve',
  targets: EVERY_TARGET,
  options: refitOptions.extend({ folds: foldCountSchema.default(3) }),
  request: refitRequest,
});

/** Against one setting, by default over its declared search range. */
const settingCurve = runKind<CurveStep<SettingValue>[], CurveStep<SettingValue>>()({
  ...refit,
  title: 'Validation curve',
  targets: EVERY_TARGET,
  options: refitOptions.extend({
    setting: z.string(),
    axis: axisSchema.optional(),
    folds: foldCountSchema.default(3),
  }),
  request: refitRequest,
});

/** A ROC band that includes the luck of training: each refit on a resample is scored on the events left out of it. */
const refitBand = runKind<{ band: RocBand; auc: Spread }>()({
  ...refit,
  title: 'Bootstrap refits',
  targets: ['multiclass'],
  options: refitOptions.extend({ refits: z.int().min(10).max(1000).default(40) }),
  // The band is drawn about the physical ROC curve, and each refit weighs the signals for itself.
  request: (analysis, options, used) => ({ ...refitRequest(analysis, options, used), weights: {} }),
});

export const curveRuns = { learningCurve, settingCurve, refitBand };
