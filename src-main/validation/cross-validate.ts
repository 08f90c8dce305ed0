import { deviation, mean, range } from 'd3-array';
import type { Design } from '../contract/design.ts';
import type { Report } from '../contract/progress.ts';
import {
  type CrossValidation,
  figuresIn,
  type FoldScore,
  type Spread,
} from '../contract/runs/cross-validate.ts';
import { kFolds } from '../frames/folds.ts';
import type { Frame } from '../frames/frame.ts';
import { fitDesign } from '../learners/fit.ts';
import {
  type Delegate,
  type Evaluator,
  evaluator,
  type Outcome,
  outOfFoldMargins,
  outOfFoldOutputs,
  type Trial,
} from '../learners/trials.ts';
import { project } from '../metrics/discriminant.ts';
import { findMetric } from '../metrics/index.ts';
import { logLossMetric, maeMetric, rmseMetric } from '../metrics/losses.ts';
import { accuracy, type Scored } from '../metrics/scored.ts';
import { outputs } from '../models/score.ts';
import { deriveSeed } from '../numerics/random.ts';

export interface TrialContext<Point = never> {
  seed: number;
  report: Report<Point>;
  /** This names the metric, by default the target's main one. Results hold its values under the key `auc`, whichever it is. */
  metric?: string;
  delegate?: Delegate;
}

export function evaluatorFor(frame: Frame, { delegate }: Pick<TrialContext, 'delegate'>): Evaluator {
  const own = evaluator(fitDesign, frame);
  return delegate?.(frame, own) ?? own;
}

/** Gives a trial for each fold, one repeat after another. Every run with this seed and count shares their folds. */
export function foldTrials(design: Design, count: number, seed: number, repeats = 1): Trial[] {
  return range(repeats)
    .flatMap((repeat) => kFolds(count, deriveSeed(seed, 'repeat', repeat)))
    .map((fold, index) => ({ design, fold, seed: deriveSeed(seed, 'fold', index) }));
}

export function spreadOf(values: number[]): Spread {
  return { mean: mean(values) ?? 0, sd: deviation(values) ?? 0 };
}

function foldScore({ target }: Frame, events: Scored, [auc]: number[]): FoldScore {
  if (target.kind === 'values') return { rmse: rmseMetric.mean(events), mae: maeMetric.mean(events) };
  return { ...(target.names && { logLoss: logLossMetric.mean(events) }), auc, accuracy: accuracy(events) };
}

/**
 * Each fold's score is a live point. The margins are by frame row, and out of the first repeat's folds.
 * With `scoredOn` they are those of the same rows of that frame.
 */
export function crossValidate(
  design: Design,
  frame: Frame,
  { folds: count, repeats = 1, scoredOn }: { folds: number; repeats?: number; scoredOn?: Frame },
  { seed, report, metric }: TrialContext<FoldScore>,
  evaluate = evaluator(fitDesign, frame).evaluate,
): CrossValidation & { margins: Float64Array; outputs: Float64Array[] } {
  const trials = foldTrials(design, count, seed, repeats).map((trial, index, { length }): Trial => ({
    ...trial,
    metrics: frame.target.kind === 'values' ? [] : [findMetric(metric).name],
    reads: scoredOn ? undefined : 'events',
    message: `Fold ${index + 1} of ${length}`,
  }));
  const folds: FoldScore[] = [];
  const firstRepeat: Outcome[] = [];
  for (const outcome of evaluate(trials, report)) {
    const [{ rows, events, values }] = outcome.sides;
    const point = foldScore(frame, events, values);
    report({ fraction: folds.push(point) / trials.length, point });
    if (outcome.index >= count) continue;
    const scored = scoredOn ? project(outputs(outcome.classifier, scoredOn, rows), scoredOn, rows) : events;
    firstRepeat.push({ ...outcome, sides: [{ rows, events: scored, values }] });
  }
  return {
    ...Object.fromEntries(
      figuresIn(folds[0]).map((figure) => [figure, spreadOf(folds.flatMap((fold) => fold[figure] ?? []))]),
    ),
    folds,
    margins: outOfFoldMargins(frame, firstRepeat, count)[0],
    outputs: outOfFoldOutputs(frame, firstRepeat, count)[0],
  };
}
