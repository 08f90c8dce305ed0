import { sampleScales } from '../../metrics/cut-table.ts';
import { centralRange } from '../../metrics/histograms.ts';
import { measure } from '../../metrics/performance.ts';
import { scoredEvents } from '../../metrics/scored.ts';
import { crossValidate, fitOf, outOfFoldMargins, repeatedFolds } from '../../validation/cross-validate.ts';
import type { RunCode } from '../run.ts';

export const crossValidateRun: RunCode<'crossValidate'> = ({ folds: count, repeats, ...choice }, context) => {
  const { frames, seed, samples } = context;
  const folds = repeatedFolds(frames.train, count, seed, repeats);
  const { heldOut, ...scores } = crossValidate(fitOf(choice), frames.train, folds, context);
  const margins = outOfFoldMargins(frames.train, folds.slice(0, count), heldOut);
  const { performance } = measure(scoredEvents(frames.train, margins), {
    scales: sampleScales(samples, frames.train, frames.test),
    marginRange: centralRange(margins),
    seed,
  });
  return { ...scores, outOfFold: performance };
};
