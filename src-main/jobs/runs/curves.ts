import { withSignalWeights } from '../../learners/balance.ts';
import { findLearner } from '../../learners/index.ts';
import { fitOf, repeatedFolds } from '../../validation/cross-validate.ts';
import { learningCurve, settingCurve } from '../../validation/curves.ts';
import { refitBand } from '../../validation/refit-band.ts';
import { dimensionOf, stepsAlong } from '../../validation/tuning/space.ts';
import type { RunCode } from '../run.ts';

const SETTING_STEPS = 8;

export const learningCurveRun: RunCode<'learningCurve'> = ({ choice, folds }, context) => {
  const train = withSignalWeights(context.frames.train, choice.settings);
  return learningCurve(fitOf(choice), train, repeatedFolds(train, folds, context.seed), context);
};

export const settingCurveRun: RunCode<'settingCurve'> = ({ choice, setting, axis, folds }, context) => {
  const train = withSignalWeights(context.frames.train, choice.settings);
  const values = stepsAlong(dimensionOf(findLearner(choice.learner).settings, setting, axis), SETTING_STEPS);
  return settingCurve(choice, setting, values, train, repeatedFolds(train, folds, context.seed), context);
};

export const refitBandRun: RunCode<'refitBand'> = ({ choice, refits }, { frames, seed, report }) =>
  refitBand(fitOf(choice), frames.train, refits, seed, report);
