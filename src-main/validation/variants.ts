// Settings that differ only in their number of trees are all read off the largest fit.
import { sort } from 'd3-array';
import type { LearnerChoice } from '../contract/design.ts';
import type { Classifier } from '../contract/model/classifier.ts';
import type { SettingValues } from '../contract/settings.ts';
import type { Frame } from '../frames/frame.ts';
import { findLearner } from '../learners/index.ts';
import type { FitContext } from '../learners/learner.ts';
import { margins } from '../models/score.ts';
import { stagedMargins } from '../models/trees.ts';
import type { Rows } from '../numerics/rows.ts';
import { fitOf } from './cross-validate.ts';

/** Whoever varies the number of trees means exactly that many, so early stopping is off unless they set it. */
export function withFixedRounds({ learner, settings }: LearnerChoice, varied: SettingValues): SettingValues {
  const stopsByDefault =
    'patience' in findLearner(learner).settings && !('patience' in { ...settings, ...varied });
  return 'trees' in varied && stopsByDefault ? { ...varied, patience: 0 } : varied;
}

/** Equal for the variants that one fit can serve. */
export function sharedFit({ settings }: LearnerChoice, varied: SettingValues): string {
  const { patience = 0 } = { ...settings, ...varied };
  return JSON.stringify(patience === 0 ? { ...varied, trees: undefined } : varied);
}

/** Fits variants with one `sharedFit` on `rows`. Gives margins by list of `scored` rows, then by variant. */
export function fitVariants(
  { learner, settings }: LearnerChoice,
  variants: SettingValues[],
  frame: Frame,
  rows: Rows,
  scored: Rows[],
  context: FitContext,
): Float64Array[][] {
  const fit = (varied: SettingValues): Classifier =>
    fitOf({ learner, settings: { ...settings, ...varied } })(frame, rows, context);
  const ascending = sort(variants, ({ trees }) => Number(trees));
  const largest = ascending[ascending.length - 1];
  const classifier = fit(largest);
  const { predictor, steps = [] } = classifier;
  if (variants.length > 1 && predictor.kind === 'trees' && steps.length === 0) {
    const counts = ascending.map(({ trees }) => Number(trees));
    return scored.map((part) => {
      const stages = stagedMargins(predictor, frame, counts, part);
      return variants.map((varied) => stages[ascending.indexOf(varied)]);
    });
  }
  const classifiers = variants.map((varied) => (varied === largest ? classifier : fit(varied)));
  return scored.map((part) => classifiers.map((each) => margins(each, frame, part)));
}
