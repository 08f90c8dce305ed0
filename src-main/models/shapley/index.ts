// Shapley values of the margin, for any model.
import { range } from 'd3-array';
import { type Classifier, type Ensemble, membersOf } from '../../contract/model/classifier.ts';
import type { ShapleyMethod } from '../../contract/runs/shapley.ts';
import { type Frame, selectColumns } from '../../frames/frame.ts';
import { gather } from '../../kernels/gather.ts';
import { allRows, filterRows, type Rows } from '../../numerics/rows.ts';
import { eventCategories, eventFolds } from '../score.ts';
import { walksFor } from './effort.ts';
import { columnsOf, emptyExplanation, type Explanation } from './explanation.ts';
import { isLinear, isPlainTrees, mapMembers, partsOf } from './parts.ts';
import { explainTrees } from './trees.ts';
import { explainByWalks, type Sampling } from './walks.ts';

/** Members may share their reference events, so their errors are added as if wholly correlated. */
function explainSum(
  { intercept, members }: Ensemble,
  frame: Frame,
  rows: Rows,
  sampling: Sampling,
): Explanation {
  const whole = emptyExplanation(frame.columns.length, rows.length, intercept);
  const add = (sums: Float64Array, terms: Float64Array, factor: number): void => {
    for (let event = 0; event < sums.length; event++) sums[event] += factor * terms[event];
  };
  const { reference, walks } = sampling;
  for (const { weight, inputs, classifier } of members) {
    const shared = reference && { ...reference, columns: inputs.map((input) => reference.columns[input]) };
    const own = explain(classifier, selectColumns(frame, inputs), rows, { reference: shared, walks });
    add(whole.base, own.base, weight);
    inputs.forEach((input, at) => {
      add(whole.values[input], own.values[at], weight);
      add(whole.errors[input], own.errors[at], Math.abs(weight));
    });
  }
  return whole;
}

/** The number of members of the first k-fold model within it. */
const foldCount = (classifier: Classifier): number | undefined =>
  classifier.predictor.kind === 'folds'
    ? classifier.predictor.members.length
    : membersOf(classifier).map(foldCount).find(Boolean);

/** The model as it is to the events of one fold, wherever it has that many. */
function inFold(classifier: Classifier, fold: number, count: number): Classifier {
  const { predictor, reference } = classifier;
  return predictor.kind === 'folds' && predictor.members.length === count
    ? { reference, ...predictor.members[fold] }
    : mapMembers(classifier, (member) => inFold(member, fold, count));
}

/** An event's ID or its category picks the model that scores it, and is no player. `routes` are by frame row. */
function explainRouted(
  models: Classifier[],
  routes: Uint8Array,
  frame: Frame,
  rows: Rows,
  sampling: Sampling,
): Explanation {
  const whole = emptyExplanation(frame.columns.length, rows.length);
  const columns = columnsOf(whole);
  for (const [route, model] of models.entries()) {
    const places = filterRows(allRows(rows.length), (place) => routes[rows[place]] === route);
    columnsOf(explain(model, frame, gather(rows, places), sampling)).forEach((own, column) =>
      places.forEach((place, at) => (columns[column][place] = own[at])),
    );
  }
  return whole;
}

/** Explains `rows` of a frame of the model's features. `withReference` gives a model whatever it lacks for this. */
export function explain(
  classifier: Classifier,
  frame: Frame,
  rows: Rows,
  given: Partial<Sampling> = {},
): Explanation {
  if (rows.length === 0) return emptyExplanation(frame.columns.length, 0);
  const { predictor, reference = given.reference } = classifier;
  const sampling = { reference, walks: given.walks ?? walksFor(classifier, frame.columns.length) };
  const folds = foldCount(classifier);
  if (folds) {
    const models = range(folds).map((fold) => inFold(classifier, fold, folds));
    return explainRouted(models, eventFolds(frame, rows, folds), frame, rows, sampling);
  }
  if (predictor.kind === 'categories')
    return explainRouted(predictor.members, eventCategories(frame, predictor), frame, rows, sampling);
  if (predictor.kind === 'ensemble' && isLinear(classifier))
    return explainSum(predictor, frame, rows, sampling);
  if (isPlainTrees(classifier)) return explainTrees(classifier, frame, rows);
  return explainByWalks(classifier, frame, rows, sampling);
}

/** The least exact of the methods that its parts take. */
export function methodOf(classifier: Classifier): ShapleyMethod {
  const parts = partsOf(classifier);
  if (!parts.every(isPlainTrees)) return 'estimated';
  return parts.some(({ predictor }) => predictor.sumsToScore) ? 'rescaled' : 'exact';
}
