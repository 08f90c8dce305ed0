import { choiceOf, type Design } from '../../contract/design.ts';
import { FORMAT_VERSION } from '../../contract/format-version.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { FitDetails } from '../../contract/model/details.ts';
import { MODEL_FORMAT } from '../../contract/model/file.ts';
import type { Performance, RegressionPerformance } from '../../contract/performance.ts';
import type { CurvePoint } from '../../contract/progress.ts';
import { judgedValue } from '../../contract/routing.ts';
import type { ModelResult, RegressionResult, TrainResult } from '../../contract/runs/train.ts';
import { type ModelTarget, quantilesOf } from '../../contract/target.ts';
import { sentinelLiterals } from '../../expressions/recipe.ts';
import { effectiveCounts, hasBothClasses } from '../../frames/classes.ts';
import type { ClassTarget, Frame } from '../../frames/frame.ts';
import { thinRows } from '../../frames/sampling.ts';
import { cutsText } from '../../learners/cuts/describe.ts';
import type { FitContext, Fitted } from '../../learners/learner.ts';
import { project } from '../../metrics/discriminant.ts';
import { centralRange } from '../../metrics/histograms.ts';
import { measureClasses } from '../../metrics/multiclass.ts';
import { measurePart, overtraining } from '../../metrics/performance.ts';
import { measureRegression, regressionRanges } from '../../metrics/regression.ts';
import type { Scored } from '../../metrics/scored.ts';
import { outputs } from '../../models/score.ts';
import { withReference } from '../../models/shapley/reference.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import type { RunContext } from './context.ts';
import { type ScoredPart, storeModel } from './model-folder.ts';

/** Effective events of the rarer class, which give an AUC to about 0.005. */
const ENOUGH_OF_A_CLASS = 4000;

/**
 * The training events to measure a model on, or undefined for all. kNN and the SVM pay for each event with a pass over
 * thousands of their own, and beside a test sample the training figures only show overtraining.
 */
export function measuredRows({ predictor }: Classifier, train: Frame, test: Frame): Rows | undefined {
  const isCostly = ['neighbours', 'neighbour-values', 'kernel'].includes(predictor.kind);
  if (!isCostly || !hasBothClasses(test)) return undefined;
  const share = ENOUGH_OF_A_CLASS / Math.min(...effectiveCounts(train));
  if (share > 0.5) return undefined;
  const rows = thinRows(allRows(train.rowCount), Math.ceil(share * train.rowCount));
  return hasBothClasses(train, rows) ? rows : undefined;
}

type FitOutcome = FitDetails & Pick<TrainResult, 'bestRound' | 'notes' | 'fitSeconds'>;

/** A fit's classifier and out-of-fold margins, and all else that it adds to a result. */
export function timedFit(
  fit: () => Fitted,
): Pick<Fitted, 'classifier' | 'outOfFold'> & { outcome: FitOutcome } {
  const started = performance.now();
  const { classifier, outOfFold, bestRound = null, notes = [], ...details } = fit();
  return {
    classifier,
    outOfFold,
    outcome: { ...details, bestRound, notes, fitSeconds: (performance.now() - started) / 1000 },
  };
}

/** What a design's outputs mean once it is fitted to this frame. */
export function modelTarget(design: Design, { target }: Frame): ModelTarget | undefined {
  if (target.kind === 'classes') return target.names && { kind: 'classes', names: target.names };
  return { kind: 'values', expression: target.expression ?? '', quantiles: quantilesOf(design) };
}

/** A fitted classifier as it is stored: with its discriminant, or with the reference events of its Shapley values. */
export function finished(classifier: Classifier, frame: Frame, toStore = withReference): Classifier {
  const { target } = frame;
  if (target.kind === 'values') return classifier;
  return target.sides
    ? { ...classifier, discriminant: target.sides.discriminant }
    : toStore(classifier, frame);
}

type Scores = Record<ScoredPart, Scored>;

function measureClassifier(
  scores: Scores,
  { frames, samples, seed }: RunContext<CurvePoint>,
  outOfFold: Fitted['outOfFold'],
  rows?: Rows,
): Pick<TrainResult, 'train' | 'test' | 'overtraining' | 'outOfFoldCuts' | 'discriminant'> {
  const shared = { seed, marginRange: centralRange(scores.train.margins) };
  const parts: [Frame, Frame] = [frames.train, frames.test];
  const train = measurePart(samples, parts, scores.train.margins, { ...shared, rows });
  const test = hasBothClasses(frames.test)
    ? measurePart(samples, [frames.test, frames.train], scores.test.margins, shared)
    : null;
  const unseen =
    outOfFold && measurePart(samples, parts, outOfFold.margins, { ...shared, rows: outOfFold.rows });
  const { names, sides } = frames.train.target as ClassTarget;
  // Curves are drawn only of the events that the model is judged on.
  if (names) train.performance.classes = measureClasses(scores.train, names, !test);
  if (names && test) test.performance.classes = measureClasses(scores.test, names);
  return {
    train: train.performance,
    test: test?.performance ?? null,
    overtraining: test && overtraining(train, test),
    outOfFoldCuts: unseen?.performance.cuts,
    discriminant: sides?.discriminant,
  };
}

function measureValues(
  { train, test }: Scores,
  frames: RunContext['frames'],
): Pick<RegressionResult, ScoredPart> {
  const isTested = hasBothClasses(frames.test);
  const ranges = regressionRanges(isTested ? test : train);
  return { train: measureRegression(train, ranges), test: isTested ? measureRegression(test, ranges) : null };
}

/** The figures that a model's file keeps. */
function fileFigures(figures: Performance | RegressionPerformance): object {
  if ('rmse' in figures) return { rmse: figures.rmse.value, mae: figures.mae.value };
  const { auc, aucError, accuracy, classes } = figures;
  return { auc, aucError, accuracy, logLoss: classes?.logLoss.value };
}

/** This times a fit, measures its model on the `train` and `test` frames, and leaves it in the run's folder. */
export function trainAndMeasure(
  design: Design,
  context: RunContext<CurvePoint>,
  fit: (context: FitContext) => Fitted,
  rowsToMeasure?: typeof measuredRows,
  toStore = withReference,
  target = modelTarget(design, context.frames.train),
): ModelResult {
  const { frames, seed, samples, recipe, folder, report } = context;
  const curve: CurvePoint[] = [];
  const { classifier, outOfFold, outcome } = timedFit(() =>
    fit({
      seed,
      report: (progress) => {
        if (progress.point) curve.push(progress.point);
        report(progress);
      },
    }),
  );

  // A learner sees only NaN, and so cannot name the sentinels in its cuts.
  for (const set of outcome.cutSets ?? [])
    set.expression = cutsText(set.cuts, (name) => sentinelLiterals(recipe, name));

  report({ fraction: null, message: 'Scoring' });
  const rows = rowsToMeasure?.(classifier, frames.train, frames.test);
  const score = (frame: Frame, own?: Rows): Scored =>
    project(
      outputs(classifier, frame, own),
      frame,
      own,
      undefined,
      target?.kind === 'values' ? target.quantiles : undefined,
    );
  const scores = { train: score(frames.train, rows), test: score(frames.test) };
  if (rows) {
    const [some, all] = [rows.length, frames.train.rowCount].map((count) => count.toLocaleString('en'));
    outcome.notes.push(
      `Scoring is slow for this model, so the training figures are of ${some} of the ${all} events.`,
    );
  }
  const measured =
    target?.kind === 'values'
      ? { target, ...measureValues(scores, frames) }
      : measureClassifier(scores, context, outOfFold, rows);
  const metrics = (['train', 'test'] as const).flatMap((part) =>
    measured[part] ? { part, rows: frames[part].rowCount, ...fileFigures(measured[part]) } : [],
  );
  const choice = choiceOf(design);
  const training = { ...choice, seed, samples, metrics };
  storeModel(
    folder,
    {
      format: MODEL_FORMAT,
      version: FORMAT_VERSION,
      recipe,
      classifier: finished(classifier, frames.train, toStore),
      target,
      training,
    },
    frames,
    { train: scores.train.margins, test: scores.test.margins },
    rows,
  );
  const scoredAt = recipe.parameter && { name: recipe.parameter.name, value: judgedValue(recipe) };
  return { ...choice, design, ...outcome, features: recipe.features, ...measured, scoredAt, curve };
}
