import { deviation, mean, range } from 'd3-array';
import { designOf, type LearnerChoice } from '../contract/design.ts';
import { InputError } from '../contract/errors.ts';
import type { Classifier } from '../contract/model/classifier.ts';
import { type Report, stageOf } from '../contract/progress.ts';
import type { CrossValidation, FoldScore, Spread } from '../contract/runs/cross-validate.ts';
import type { Frame } from '../frames/frame.ts';
import { fitDesign } from '../learners/fit.ts';
import type { FitContext } from '../learners/learner.ts';
import { auc } from '../metrics/auc.ts';
import { hasBothClasses } from '../frames/classes.ts';
import { type Scored, scoredEvents } from '../metrics/scored.ts';
import { margins } from '../models/score.ts';
import { type Fold, splitFolds } from '../frames/folds.ts';
import { deriveSeed } from '../numerics/random.ts';
import { allRows, type Rows } from '../numerics/rows.ts';

/** Anything that makes a classifier from some rows, feature selection included. */
export type Fit = (frame: Frame, rows: Rows, context: FitContext) => Classifier;

export function fitOf(choice: LearnerChoice): Fit {
  return (frame, rows, context) => fitDesign(designOf(choice), frame, rows, context).classifier;
}

/** Stratified, grouped folds, each of which can be scored. */
export function validationFolds(frame: Frame, rows: Rows, count: number, seed: number): Fold[] {
  const folds = splitFolds(frame, rows, count, seed);
  if (folds.every(({ heldOut }) => hasBothClasses(frame, heldOut))) return folds;
  throw new InputError(
    `With ${count} folds, one of them has no signal or no background of positive total weight. Use fewer folds or more events.`,
  );
}

/** Folds of a whole frame, one repeat after another. Every run with this seed and count shares them. */
export function repeatedFolds(frame: Frame, count: number, seed: number, repeats = 1): Fold[] {
  const rows = allRows(frame.rowCount);
  return range(repeats).flatMap((repeat) =>
    validationFolds(frame, rows, count, deriveSeed(seed, 'repeat', repeat)),
  );
}

export function scoreRows(classifier: Classifier, frame: Frame, rows: Rows): Scored {
  return scoredEvents(frame, margins(classifier, frame, rows), rows);
}

export function foldScore(events: Scored): FoldScore {
  let right = 0;
  for (let row = 0; row < events.labels.length; row++)
    right += Number(events.margins[row] >= 0 === (events.labels[row] === 1));
  return { auc: auc(events), accuracy: right / events.labels.length };
}

export function spreadOf(values: number[]): Spread {
  return { mean: mean(values) ?? 0, sd: deviation(values) ?? 0 };
}

function summariseFolds(folds: FoldScore[]): CrossValidation {
  return {
    auc: spreadOf(folds.map((fold) => fold.auc)),
    accuracy: spreadOf(folds.map((fold) => fold.accuracy)),
    folds,
  };
}

/** Fits each fold, and scores the rows that it held out. Each fold's score is a live point. */
export function crossValidate(
  fit: Fit,
  frame: Frame,
  folds: Fold[],
  { seed, report }: { seed: number; report: Report<FoldScore> },
): CrossValidation & { heldOut: Scored[] } {
  const scores: FoldScore[] = [];
  const heldOut = folds.map((fold, index) => {
    const stage = stageOf(report, index, folds.length, `Fold ${index + 1} of ${folds.length}`);
    const classifier = fit(frame, fold.train, { seed: deriveSeed(seed, 'fold', index), report: stage });
    const events = scoreRows(classifier, frame, fold.heldOut);
    scores.push(foldScore(events));
    report({ fraction: (index + 1) / folds.length, point: scores[index] });
    return events;
  });
  return { ...summariseFolds(scores), heldOut };
}

/** By frame row, the margin from the fold that held the row out. */
export function outOfFoldMargins(frame: Frame, folds: Fold[], heldOut: Scored[]): Float64Array {
  const merged = new Float64Array(frame.rowCount);
  folds.forEach((fold, index) =>
    fold.heldOut.forEach((row, position) => (merged[row] = heldOut[index].margins[position])),
  );
  return merged;
}
