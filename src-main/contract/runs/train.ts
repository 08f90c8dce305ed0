import { z } from 'zod';
import { type Analysis, chosenFeatures } from '../analysis.ts';
import { type LearnerChoice, signalWeighting } from '../design.ts';
import type { FitDetails } from '../model/details.ts';
import type { Overtraining, Performance } from '../performance.ts';
import type { CurvePoint } from '../progress.ts';
import { settingValuesSchema } from '../settings.ts';
import { runKind } from './kind.ts';

/** The named learner, or else the analysis's, with the settings that the analysis gives it. */
export function learnerChoice(analysis: Analysis, learner = analysis.learner): LearnerChoice {
  return { learner, settings: Object.hasOwn(analysis.settings, learner) ? analysis.settings[learner] : {} };
}

/** The same for a run's request, with what `signals=auto` comes to on these samples. */
export function trainingChoice(analysis: Analysis, name?: string): LearnerChoice {
  const { learner, settings } = learnerChoice(analysis, name);
  const isAuto = (settings.signals ?? 'auto') === 'auto';
  return { learner, settings: isAuto ? { ...settings, ...signalWeighting(analysis) } : settings };
}

/** A k-fold model scores no event with a member that saw it, so its training figures do not flatter it. */
export const isOutOfFold = ({ settings }: LearnerChoice): boolean => settings.ensemble === 'kfold';

/** The result of any run that leaves a model in its folder. */
export interface TrainResult extends LearnerChoice, FitDetails {
  features: string[];
  train: Performance;
  /** These two are null where no events, or only one class, are held out. */
  test: Performance | null;
  overtraining: Overtraining | null;
  curve: CurvePoint[];
  /** The round that early stopping chose. */
  bestRound: number | null;
  /** What the learner did that the user might not expect, such as dropping the sign of weights. */
  notes: string[];
  fitSeconds: number;
}

export const train = runKind<TrainResult, CurvePoint>()({
  version: 2,
  title: 'Training',
  /** `settings` take the place of the analysis's. */
  options: z.object({ learner: z.string().optional(), settings: settingValuesSchema.optional() }),
  adjust: (analysis, { learner = analysis.learner, settings }) =>
    settings ? { ...analysis, settings: { ...analysis.settings, [learner]: settings } } : analysis,
  request: (analysis, { learner }) => ({
    input: trainingChoice(analysis, learner),
    parts: ['train', 'test'],
    columns: chosenFeatures(analysis),
  }),
  // While the settings are still the analysis's, the new model goes on following them.
  repeat(options, then, today) {
    const { learner, settings } = learnerChoice(then, options.learner);
    const follows = JSON.stringify(settings) === JSON.stringify(learnerChoice(today, learner).settings);
    return follows ? { learner } : { learner, settings };
  },
});
