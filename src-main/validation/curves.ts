// Curves and bands that come from refitting a design many times.
import { group, range } from 'd3-array';
import type { Design } from '../contract/design.ts';
import { InputError } from '../contract/errors.ts';
import type { RocBand } from '../contract/performance.ts';
import { stageOf } from '../contract/progress.ts';
import type { Spread } from '../contract/runs/cross-validate.ts';
import type { CurveStep } from '../contract/runs/curves.ts';
import type { SettingValue } from '../contract/settings.ts';
import type { Frame } from '../frames/frame.ts';
import { fitDesign } from '../learners/fit.ts';
import { evaluator, type Outcome, sharedFit, type Trial } from '../learners/trials.ts';
import { findMetric, metricFor } from '../metrics/index.ts';
import { BAND_RATES, bandOf, efficienciesAt } from '../metrics/roc.ts';
import { rankEvents } from '../metrics/scored.ts';
import { deriveSeed } from '../numerics/random.ts';
import { foldTrials, spreadOf, type TrialContext } from './cross-validate.ts';
import { variantOf, withFixedRounds } from './tuning/space.ts';

const SLICES = 64;
const SLICES_USED = [1, 2, 4, 8, 16, 32, 48, 64];
const MIN_ROWS = 30;

function onBothSides(design: Design, frame: Frame, folds: number, { seed, metric }: TrialContext): Trial[] {
  const metrics = [metricFor(frame, metric).name];
  return foldTrials(design, folds, seed).map((trial) => ({ ...trial, sides: ['train', 'heldOut'], metrics }));
}

const valuesOf = ({ sides }: Outcome): number[] => sides.map(({ values }) => values[0]);

function stepOf<X>(x: X, byFold: number[][]): CurveStep<X> {
  return {
    x,
    train: spreadOf(byFold.map(([train]) => train)),
    validation: spreadOf(byFold.map(([, heldOut]) => heldOut)),
  };
}

/** Each training set holds the smaller ones, with the classes and samples in the same proportions. */
export function learningCurve(
  design: Design,
  frame: Frame,
  folds: number,
  context: TrialContext<CurveStep<number>>,
): CurveStep<number>[] {
  const { evaluate, usableFold } = evaluator(fitDesign, frame);
  const seed = deriveSeed(context.seed, 'slices');
  return SLICES_USED.flatMap((used, step) => {
    const trials = onBothSides(design, frame, folds, context).map((trial): Trial => ({
      ...trial,
      fold: { kind: 'slice', count: SLICES, used, seed, within: trial.fold },
    }));
    const sizes = trials.map(({ fold }) => usableFold(fold)?.train.length ?? 0);
    if (Math.min(...sizes) < MIN_ROWS && used < SLICES) return [];
    const outcomes = evaluate(trials, stageOf(context.report, step, SLICES_USED.length));
    const point = stepOf(Math.round(spreadOf(sizes).mean), Array.from(outcomes, valuesOf));
    context.report({ fraction: (step + 1) / SLICES_USED.length, point });
    return [point];
  });
}

export function settingCurve(
  design: Design,
  setting: string,
  values: SettingValue[],
  frame: Frame,
  folds: number,
  context: TrialContext<CurveStep<SettingValue>>,
): CurveStep<SettingValue>[] {
  const { evaluate } = evaluator(fitDesign, frame);
  const at = (value: SettingValue): Design =>
    variantOf(design, withFixedRounds(design, { [setting]: value }));
  const groups = [...group(values, (value) => sharedFit({ design: at(value) })).values()];
  return groups.flatMap((own, step) => {
    const trials = onBothSides(design, frame, folds, context).flatMap((trial) =>
      own.map((value) => ({ ...trial, design: at(value) })),
    );
    const found = Array.from(evaluate(trials, stageOf(context.report, step, groups.length)), valuesOf);
    return own.map((value, variant) => {
      const byFold = found.filter((_, index) => index % own.length === variant);
      const point = stepOf(value, byFold);
      context.report({ fraction: (step + 1) / groups.length, point });
      return point;
    });
  });
}

/** Each refit is on a bootstrap resample, and is scored on the events that were left out of it. */
export function refitBand(
  design: Design,
  frame: Frame,
  refits: number,
  { seed: base, report, metric }: TrialContext,
): { band: RocBand; auc: Spread } {
  const trials = range(refits).map((refit): Trial => {
    const seed = deriveSeed(base, 'refit', refit);
    const message = `Refit ${refit + 1} of ${refits}`;
    return { design, fold: { kind: 'bootstrap', seed }, seed, optional: true, message };
  });
  const found = Array.from(evaluator(fitDesign, frame).evaluate(trials, report), ({ sides }) => {
    const ranked = rankEvents(sides[0].events);
    return { curve: efficienciesAt(ranked, BAND_RATES), value: findMetric(metric).value(ranked) };
  });
  if (found.length < refits / 2)
    throw new InputError('There are too few events of one class to resample them.');
  return { band: bandOf(found.map(({ curve }) => curve)), auc: spreadOf(found.map(({ value }) => value)) };
}
