import { deviation, mean, range } from 'd3-array';
import type { Design } from '../contract/design.ts';
import type { Report } from '../contract/progress.ts';
import type { CrossValidation, FoldScore, Spread } from '../contract/runs/cross-validate.ts';
import { kFolds } from '../frames/folds.ts';
import type { Frame } from '../frames/frame.ts';
import { fitDesign } from '../learners/fit.ts';
import { evaluator, type Outcome, outOfFoldMargins, type Trial } from '../learners/trials.ts';
import { project } from '../metrics/discriminant.ts';
import { findMetric } from '../metrics/index.ts';
import { accuracy } from '../metrics/scored.ts';
import { outputs } from '../models/score.ts';
import { deriveSeed } from '../numerics/random.ts';

export interface TrialContext<Point = never> {
  seed: number;
  report: Report<Point>;
  /** This names the metric, by default the AUC. Results hold its values under the key `auc`, whichever it is. */
  metric?: string;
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
): CrossValidation & { margins: Float64Array } {
  const trials = foldTrials(design, count, seed, repeats).map((trial, index, { length }) => ({
    ...trial,
    metrics: [findMetric(metric).name],
    message: `Fold ${index + 1} of ${length}`,
  }));
  const folds: FoldScore[] = [];
  const firstRepeat: Outcome[] = [];
  for (const outcome of evaluate(trials, report)) {
    const [{ rows, events, values }] = outcome.sides;
    const point = { auc: values[0], accuracy: accuracy(events) };
    report({ fraction: folds.push(point) / trials.length, point });
    if (outcome.index >= count) continue;
    const scored = scoredOn ? project(outputs(outcome.classifier, scoredOn, rows), scoredOn, rows) : events;
    firstRepeat.push({ ...outcome, sides: [{ rows, events: scored, values }] });
  }
  return {
    auc: spreadOf(folds.map((fold) => fold.auc)),
    accuracy: spreadOf(folds.map((fold) => fold.accuracy)),
    folds,
    margins: outOfFoldMargins(frame, firstRepeat, count)[0],
  };
}
