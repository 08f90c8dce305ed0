import { range, shuffler, sum } from 'd3-array';
import type { Design } from '../contract/design.ts';
import { InputError } from '../contract/errors.ts';
import type { Classifier } from '../contract/model/classifier.ts';
import type { Estimate } from '../contract/performance.ts';
import { stageOf } from '../contract/progress.ts';
import type { ComparedSet, FeatureSet, Importance } from '../contract/runs/features/usefulness.ts';
import { quantilesOf } from '../contract/target.ts';
import { type Frame, memoryColumn } from '../frames/frame.ts';
import { kFolds } from '../frames/folds.ts';
import { project } from '../metrics/discriminant.ts';
import { metricFor } from '../metrics/index.ts';
import { improvement } from '../metrics/metric.ts';
import { gather } from '../kernels/gather.ts';
import { type Ranked, rankEvents } from '../metrics/scored.ts';
import { margins, outputs } from '../models/score.ts';
import { cutTree } from '../numerics/clustering.ts';
import { randomStream } from '../numerics/random.ts';
import { allRows, type Rows } from '../numerics/rows.ts';
import { spreadOf, type TrialContext } from '../validation/cross-validate.ts';
import { batches } from '../numerics/slices.ts';
import { correlationTree, matrixOf, rankMoments } from './correlations.ts';
import { everyEvent, tableOf } from './table.ts';
import { extract, sampleFrame } from '../frames/sampling.ts';
import { meanEstimate, meanImprovement, pooled, wrapperOf } from './wrapper.ts';

const FOLDS = 3;
const COMPARISON_FOLDS = 5;
const MAX_SHUFFLED_EVENTS = 10_000;
/** The two halves of a group have at least this mean |Spearman|. */
const GROUP_CORRELATION = 0.7;

/** Gives each feature's share of the gain of all splits, or null unless the model is trees on the features themselves. */
export function gainShares({ predictor, steps = [] }: Classifier, featureCount: number): number[] | null {
  if (predictor.kind !== 'trees' || steps.length > 0) return null;
  const gains = range(featureCount).map(() => 0);
  for (const { feature, gain } of predictor.trees) {
    if (!gain) return null;
    feature.forEach((column, node) => column >= 0 && (gains[column] += gain[node]));
  }
  const total = sum(gains);
  return gains.map((gain) => (total > 0 ? gain / total : 0));
}

/** Gives a model's outputs once some of the frame's columns have been changed. */
function rescorer(
  classifier: Classifier,
  frame: Frame,
  intact: Float64Array[],
): (changed: Frame, columns: number[]) => Float64Array[] {
  const { predictor, steps = [] } = classifier;
  if (predictor.kind !== 'trees' || predictor.sumsToScore || steps.length > 0 || intact.length > 1)
    return (changed) => outputs(classifier, changed);
  const used = predictor.trees.map(({ feature }) => new Set(feature));
  // On a wide table few trees cut on any one feature, and only those need be walked again.
  return (changed, columns) => {
    const trees = predictor.trees.filter((_, tree) => columns.some((column) => used[tree].has(column)));
    if (trees.length === 0) return intact;
    if (trees.length > used.length / 2) return outputs(classifier, changed);
    const [before, after] = [frame, changed].map((own) =>
      margins({ predictor: { ...predictor, trees } }, own),
    );
    return [intact[0].map((margin, event) => margin + (after[event] - before[event]))];
  };
}

/** Gives how much worse the metric is on `rows` when each group of columns is shuffled among them, all its columns alike. */
export function permutationLosses(
  classifier: Classifier,
  given: Frame,
  rows: Rows,
  groups: number[][],
  { seed, report, metric }: TrialContext,
  quantiles?: number[],
): Estimate[] {
  const { frame } = sampleFrame(extract(given, rows), MAX_SHUFFLED_EVENTS, seed);
  const intact = outputs(classifier, frame);
  const rankedBy = (own: Float64Array[]): Ranked =>
    rankEvents(project(own, frame, undefined, undefined, quantiles));
  const ranked = rankedBy(intact);
  const rescore = rescorer(classifier, frame, intact);
  const order = shuffler(randomStream(seed, 'permutation'))(allRows(frame.rowCount));
  return groups.map((group, index) => {
    report({ fraction: index / groups.length });
    const columns = [...frame.columns];
    for (const at of group) columns[at] = memoryColumn(columns[at].name, gather(columns[at].values(), order));
    return improvement(metricFor(frame, metric), ranked, rankedBy(rescore({ ...frame, columns }, group)));
  });
}

function correlatedGroups(frame: Frame): number[][] {
  const tree = correlationTree(matrixOf(rankMoments(tableOf(everyEvent(frame)))));
  return cutTree(tree, 1 - GROUP_CORRELATION).filter(({ length }) => length > 1);
}

/**
 * Gains are the trained model's own. On the events that it was fitted to, a shuffle would credit it for the noise that
 * it memorised, and the test sample must decide nothing, so shuffles are scored on refits that each left a fold out.
 */
export function importancesOf(
  trained: Classifier,
  design: Design,
  frame: Frame,
  context: TrialContext,
): Importance {
  const { evaluate, foldOf, trial } = wrapperOf(design, frame, context);
  const all = range(frame.columns.length);
  const groups = correlatedGroups(frame);
  const shuffled = [...all.map((column) => [column]), ...groups];
  const trials = kFolds(FOLDS, context.seed).map((fold, index) => ({
    ...trial(all, fold),
    sides: [],
    message: `Refit ${index + 1} of ${FOLDS}`,
  }));
  const outcomes = [...evaluate(trials, stageOf(context.report, 0, 2))];
  const refits = outcomes.map(({ classifier, index }) => {
    const report = stageOf(context.report, FOLDS + index, 2 * FOLDS, 'Shuffling');
    const { heldOut } = foldOf(trials[index].fold);
    const losses = permutationLosses(
      classifier,
      frame,
      heldOut,
      shuffled,
      { ...context, report },
      quantilesOf(design),
    );
    return { losses, gains: gainShares(classifier, all.length) };
  });

  const gains = gainShares(trained, all.length);
  const loss = (index: number): Estimate => pooled(refits.map(({ losses }) => losses[index]));
  const byLoss = (a: { permutation: Estimate }, b: typeof a): number =>
    b.permutation.value - a.permutation.value;
  const features = frame.columns.map(({ name }, column) => ({
    name,
    gain: gains && {
      value: gains[column],
      error: spreadOf(refits.flatMap((refit) => refit.gains?.[column] ?? [])).sd,
    },
    permutation: loss(column),
  }));
  return {
    features: features.sort(byLoss),
    groups: groups
      .map((group, index) => ({
        features: group.map((column) => frame.columns[column].name),
        permutation: loss(all.length + index),
      }))
      .sort(byLoss),
  };
}

/** Gives each set's metric over the same folds, and how much better it is than the first set's. */
export function compareSets(
  sets: FeatureSet[],
  design: Design,
  frame: Frame,
  context: TrialContext,
): ComparedSet[] {
  const { heldOut, metric, trial } = wrapperOf(design, frame, context);
  const folds = kFolds(COMPARISON_FOLDS, context.seed);
  const trials = sets.flatMap(({ name: message, features }) => {
    if (features.length === 0) throw new InputError(`The set "${message}" has no features to train on.`);
    const subset = frame.columns.flatMap(({ name }, column) => (features.includes(name) ? column : []));
    return folds.map((fold) => ({ ...trial(subset, fold), message }));
  });
  return batches(heldOut(trials, context.report), folds.length).map((own, index, [first]) => ({
    ...sets[index],
    auc: meanEstimate(metric, own),
    change: meanImprovement(metric, own, first),
  }));
}
