import { group } from 'd3-array';
import type { LearnerChoice } from '../contract/design.ts';
import { type Report, stageOf } from '../contract/progress.ts';
import type { CurveStep } from '../contract/runs/curves.ts';
import type { Frame } from '../frames/frame.ts';
import type { SettingValue } from '../contract/settings.ts';
import { sampleRows } from '../frames/sampling.ts';
import { auc } from '../metrics/auc.ts';
import { hasBothClasses } from '../frames/classes.ts';
import { scoredEvents } from '../metrics/scored.ts';
import { assignFolds, type Fold } from '../frames/folds.ts';
import { deriveSeed } from '../numerics/random.ts';
import { filterRows, type Rows } from '../numerics/rows.ts';
import { type Fit, scoreRows, spreadOf } from './cross-validate.ts';
import { fitVariants, sharedFit, withFixedRounds } from './variants.ts';

interface CurveContext<X> {
  seed: number;
  report: Report<CurveStep<X>>;
}

const SLICES = 64;
const SLICES_USED = [1, 2, 4, 8, 16, 32, 48, 64];
const MIN_ROWS = 30;
/** The training AUC is taken on this many events at most, as scoring can cost more than fitting. */
const MAX_SCORED = 100_000;

function scoredSample(frame: Frame, rows: Rows): Rows {
  return sampleRows(frame, rows, MAX_SCORED, 0);
}

/** Each training set holds the smaller ones, with the classes and samples in the same proportions. */
export function learningCurve(
  fit: Fit,
  frame: Frame,
  folds: Fold[],
  { seed, report }: CurveContext<number>,
): CurveStep<number>[] {
  const slices = folds.map(({ train }) => assignFolds(frame, train, SLICES, deriveSeed(seed, 'slices')));
  return SLICES_USED.flatMap((used, step) => {
    const subsets = folds.map(({ train }, index) =>
      filterRows(train, (_, position) => slices[index][position] < used),
    );
    const isUsable = subsets.every((rows) => rows.length >= MIN_ROWS && hasBothClasses(frame, rows));
    if (!isUsable && used < SLICES) return [];
    const aucs = subsets.map((rows, index) => {
      const stage = stageOf(report, step * folds.length + index, SLICES_USED.length * folds.length);
      const classifier = fit(frame, rows, { seed: deriveSeed(seed, 'fold', index), report: stage });
      return [scoredSample(frame, rows), folds[index].heldOut].map((scored) =>
        auc(scoreRows(classifier, frame, scored)),
      );
    });
    const point = stepOf(Math.round(spreadOf(subsets.map((rows) => rows.length)).mean), aucs);
    report({ fraction: (step + 1) / SLICES_USED.length, point });
    return [point];
  });
}

function stepOf<X>(x: X, byFold: number[][]): CurveStep<X> {
  return {
    x,
    train: spreadOf(byFold.map(([train]) => train)),
    validation: spreadOf(byFold.map(([, heldOut]) => heldOut)),
  };
}

export function settingCurve(
  choice: LearnerChoice,
  setting: string,
  values: SettingValue[],
  frame: Frame,
  folds: Fold[],
  { seed, report }: CurveContext<SettingValue>,
): CurveStep<SettingValue>[] {
  const all = values.map((value) => withFixedRounds(choice, { [setting]: value }));
  const groups = [...group(all, (settings) => sharedFit(choice, settings)).values()];
  return groups.flatMap((variants, step) => {
    const aucs = folds.map(({ train, heldOut }, index) => {
      const stage = stageOf(report, step * folds.length + index, groups.length * folds.length);
      const scored = [scoredSample(frame, train), heldOut];
      const margins = fitVariants(choice, variants, frame, train, scored, {
        seed: deriveSeed(seed, 'fold', index),
        report: stage,
      });
      return variants.map((_, variant) =>
        scored.map((rows, part) => auc(scoredEvents(frame, margins[part][variant], rows))),
      );
    });
    return variants.map((settings, variant) => {
      const point = stepOf(
        settings[setting],
        aucs.map((fold) => fold[variant]),
      );
      report({ fraction: (step + 1) / groups.length, point });
      return point;
    });
  });
}
