import { withSignalWeights } from '../../learners/balance.ts';
import { sampleScales } from '../../metrics/cut-table.ts';
import { centralRange } from '../../metrics/histograms.ts';
import { measure } from '../../metrics/performance.ts';
import { scoredEvents } from '../../metrics/scored.ts';
import { crossValidate, fitOf, outOfFoldMargins, repeatedFolds } from '../../validation/cross-validate.ts';
import type { RunCode } from '../run.ts';

export const crossValidateRun: RunCode<'crossValidate'> = ({ folds: count, repeats, ...choice }, context) => {
  const { frames, seed, samples } = context;
  // The folds' scores choose among learners and settings, so they weigh the signals as training does.
  const training = withSignalWeights(frames.train, choice.settings);
  const folds = repeatedFolds(training, count, seed, repeats);
  const { heldOut, ...scores } = crossValidate(fitOf(choice), training, folds, context);
  const margins = outOfFoldMargins(frames.train, folds.slice(0, count), heldOut);
  const { performance } = measure(scoredEvents(frames.train, margins), {
    scales: sampleScales(samples, frames.train, frames.test),
    marginRange: centralRange(margins),
    seed,
  });
  return { ...scores, outOfFold: performance, equalSignals: training !== frames.train };
};
