import { choiceOf, type Design } from '../../contract/design.ts';
import { FORMAT_VERSION } from '../../contract/format-version.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { FitDetails } from '../../contract/model/details.ts';
import { MODEL_FORMAT } from '../../contract/model/file.ts';
import type { CurvePoint } from '../../contract/progress.ts';
import { judgedValue } from '../../contract/routing.ts';
import type { TrainResult } from '../../contract/runs/train.ts';
import { sentinelLiterals } from '../../expressions/recipe.ts';
import { effectiveCounts, hasBothClasses } from '../../frames/classes.ts';
import type { Frame } from '../../frames/frame.ts';
import { thinRows } from '../../frames/sampling.ts';
import { cutsText } from '../../learners/cuts/describe.ts';
import type { FitContext, Fitted } from '../../learners/learner.ts';
import { centralRange } from '../../metrics/histograms.ts';
import { measurePart, overtraining } from '../../metrics/performance.ts';
import { margins } from '../../models/score.ts';
import { withReference } from '../../models/shapley/reference.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import type { RunContext } from './context.ts';
import { storeModel } from './model-folder.ts';

/** Effective events of the rarer class, which give an AUC to about 0.005. */
const ENOUGH_OF_A_CLASS = 4000;

/**
 * The training events to measure a model on, or undefined for all. kNN and the SVM pay for each event with a pass over
 * thousands of their own, and beside a test sample the training figures only show overtraining.
 */
export function measuredRows({ predictor }: Classifier, train: Frame, test: Frame): Rows | undefined {
  const isCostly = predictor.kind === 'neighbours' || predictor.kind === 'kernel';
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

/** This times a fit, measures its classifier on the `train` and `test` frames, and leaves the model in the run's folder. */
export function trainAndMeasure(
  design: Design,
  context: RunContext<CurvePoint>,
  fit: (context: FitContext) => Fitted,
  rowsToMeasure?: typeof measuredRows,
  toStore = withReference,
): TrainResult {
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
  const scores = { train: margins(classifier, frames.train, rows), test: margins(classifier, frames.test) };
  const shared = { seed, marginRange: centralRange(scores.train) };
  const train = measurePart(samples, [frames.train, frames.test], scores.train, { ...shared, rows });
  if (rows) {
    const [some, all] = [rows.length, frames.train.rowCount].map((count) => count.toLocaleString('en'));
    outcome.notes.push(
      `Scoring is slow for this model, so the training figures are of ${some} of the ${all} events.`,
    );
  }
  const test = hasBothClasses(frames.test)
    ? measurePart(samples, [frames.test, frames.train], scores.test, shared)
    : null;

  const unseen =
    outOfFold &&
    measurePart(samples, [frames.train, frames.test], outOfFold.margins, { ...shared, rows: outOfFold.rows });

  const metrics = (['train', 'test'] as const).flatMap((part) => {
    const measured = { train, test }[part];
    if (!measured) return [];
    const { auc, aucError, accuracy } = measured.performance;
    return [{ part, rows: frames[part].rowCount, auc, aucError, accuracy }];
  });
  const choice = choiceOf(design);
  const training = { ...choice, seed, samples, metrics };
  storeModel(
    folder,
    {
      format: MODEL_FORMAT,
      version: FORMAT_VERSION,
      recipe,
      classifier: toStore(classifier, frames.train),
      training,
    },
    frames,
    scores,
    rows,
  );
  return {
    ...choice,
    design,
    ...outcome,
    features: recipe.features,
    train: train.performance,
    test: test?.performance ?? null,
    overtraining: test && overtraining(train, test),
    outOfFoldCuts: unseen?.performance.cuts,
    scoredAt: recipe.parameter && { name: recipe.parameter.name, value: judgedValue(recipe) },
    curve,
  };
}
