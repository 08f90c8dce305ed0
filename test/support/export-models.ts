// A trained model of every learner, step and ensemble, on features with awkward names and missing values.
import { designOf, flattened } from '../../src-main/contract/design.ts';
import { memoryColumn } from '../../src-main/frames/frame.ts';
import { fitDesign } from '../../src-main/learners/fit.ts';
import { learners } from '../../src-main/learners/index.ts';
import { allRows } from '../../src-main/numerics/rows.ts';
import { changeColumn, fit, gaussians, modelOf } from './toy-frames.ts';

export const NAMES = ['p_{T}', 'a"b', 'x<y', '*/', 'Δη', 'jet[0]', 'plain'];
/** In the first feature, where missing values are mostly signal's. */
export const SENTINEL = -999;

function events() {
  let frame = gaussians(600, 'exports', { shifts: [0.8, -0.7, 0.5, 0.4, 0.3, 0.6, 0.5] });
  frame = changeColumn(frame, 0, (value, row) => (row % 8 === 0 || row % 51 === 0 ? NaN : 40 + 15 * value));
  frame = changeColumn(frame, 1, (value, row) => (row % 7 === 0 ? NaN : value));
  frame = changeColumn(frame, 6, (value) => Math.round(value));
  const columns = frame.columns.map((column, index) => memoryColumn(NAMES[index], column.values()));
  return {
    ...frame,
    columns,
    eventIds: () => BigInt64Array.from(frame.labels, (_, row) => BigInt(row >> 1)),
  };
}

const TARGETS = {
  classes: { kind: 'classes', names: ['t\\bar{t}', 'Z "+" jets', 'Δ<'] },
  value: { kind: 'values', expression: 'a"b / x<y' },
  quantiles: { kind: 'values', expression: 'mass', quantiles: [0.16, 0.5, 0.84] },
  median: { kind: 'values', expression: 'mass', quantiles: [0.5] },
  factor: { kind: 'values', expression: 'factor', cap: 1.5 },
};

function asModel(classifier, frame) {
  const model = modelOf(classifier, frame);
  const sentinels = [{ value: SENTINEL, columns: [NAMES[0]] }];
  return { ...model, cut: 0.6, recipe: { ...model.recipe, sentinels, eventId: 'event' } };
}

/** The same for several classes, a value and its quantiles. */
export function targetModels() {
  const frame = events();
  const [x, y] = [2, 3].map((index) => frame.columns[index].values());
  const labels = frame.labels.map((label, row) => (x[row] > 0.7 ? 2 : label));
  const values = x.map((value, row) => 90 + 5 * value + y[row] ** 2 + 3 * frame.labels[row]);
  const discriminant = { signal: [0, 1, 0.5], background: [2, 0, 0] };
  const sides = { isSignal: [false, true, true], discriminant };
  const frames = {
    classes: { ...frame, labels, target: { kind: 'classes', count: 3, sides } },
    values: { ...frame, labels: new Uint8Array(frame.rowCount), target: { kind: 'values', values } },
  };
  const few = { trees: 12 };
  const usual = {
    bdt: ['bdt', few],
    kfold: ['bdt', { ...few, ensemble: 'kfold', members: 2 }],
    cv: ['bdt', { ...few, ensemble: 'cv', members: 2, scaling: 'standardise' }],
    forest: ['forest', { trees: 5 }],
    tree: ['tree'],
    mlp: ['mlp', { epochs: 3, layers: [8] }],
    knn: ['knn'],
    fisher: ['fisher'],
    categories: [
      'bdt',
      { trees: 3 },
      (design) => ({ kind: 'category', column: 'plain', own: [], children: [design] }),
    ],
  };
  const choices = {
    classes: { ...usual, logistic: ['logistic'], adaboost: ['adaboost', few] },
    value: usual,
    quantiles: usual,
    median: { bdt: usual.bdt, knn: usual.knn },
  };
  const models = Object.entries(choices).flatMap(([kind, own]) =>
    Object.entries(own).map(([name, [learner, given, wrap = (design) => design]]) => {
      const { quantiles, kind: of } = TARGETS[kind];
      const design = wrap(
        designOf({ learner, settings: { ...given, ...(quantiles && { loss: 'quantile', quantiles }) } }),
      );
      return {
        kind,
        name,
        ...fitDesign(design, frames[of], allRows(frame.rowCount), { seed: 1, report() {} }),
      };
    }),
  );
  const members = models.slice(4, 6).map(({ classifier }, at) => ({
    weight: 0.3 + 0.4 * at,
    inputs: NAMES.map((_, input) => input),
    classifier,
  }));
  const predictor = {
    kind: 'ensemble',
    combines: 'scores',
    intercept: 0,
    intercepts: [0.1, 0, -0.2],
    members,
  };
  models.push(
    { kind: 'classes', name: 'average', classifier: { predictor } },
    { kind: 'factor', name: 'bdt', ...fit('bdt', frame, few) },
  );
  return models.map(({ kind, name, classifier }) => ({
    name: `${kind}_${name}`,
    model: {
      ...asModel(kind === 'classes' ? { ...classifier, discriminant } : classifier, frame),
      target: TARGETS[kind],
    },
  }));
}

export function exportModels() {
  const frame = events();
  const trained = (learner, settings = {}) => fit(learner, frame, settings).classifier;
  const few = { trees: 20 };
  const classifiers = {
    ...Object.fromEntries(
      learners.map(({ name, settings }) => [name, trained(name, settings.trees ? few : {})]),
    ),
    bdt_scaled: trained('bdt', { ...few, scaling: 'standardise' }),
    bdt_flagged: trained('bdt', { ...few, impute: 'flagged', scaling: 'gaussianise' }),
    bdt_rotated: trained('bdt', { ...few, rotation: 'pca' }),
    bdt_cv: trained('bdt', { ...few, ensemble: 'cv', members: 2 }),
    bdt_kfold: trained('bdt', { ...few, ensemble: 'kfold', members: 3 }),
    tree_scaled: trained('tree', { scaling: 'gaussianise' }),
    mlp_silu: trained('mlp', { activation: 'silu', layers: [24, 24, 24], epochs: 5 }),
    mlp_tanh: trained('mlp', { activation: 'tanh', rotation: 'decorrelate', epochs: 5 }),
    fisher_kfold: trained('fisher', { ensemble: 'kfold', members: 2 }),
  };
  // The rarer values of this column have too few events for a model.
  const byCategories = (learner, settings, own = []) =>
    fitDesign(
      { kind: 'category', column: 'plain', own, children: [designOf({ learner, settings })] },
      frame,
      allRows(frame.rowCount),
      { seed: 1, report() {} },
    ).classifier;
  classifiers.bdt_categories = byCategories('bdt', { trees: 5 }, [{ value: 1, features: ['x<y', 'p_{T}'] }]);
  classifiers.mixed_categories = byCategories('fisher', {}, [
    { value: 0, choice: { learner: 'bdt', settings: { trees: 5, ensemble: 'kfold', members: 2 } } },
  ]);
  const flat = { variables: [NAMES[2]], classes: 'background', strength: 1 };
  for (const learner of ['bdt', 'fisher']) {
    const design = flattened(flat, designOf({ learner, settings: learner === 'bdt' ? few : {} }));
    const context = { seed: 1, report() {} };
    classifiers[`${learner}_flat`] = fitDesign(design, frame, allRows(frame.rowCount), context).classifier;
  }
  const members = ['forest', 'logistic', 'bdt_kfold'].map((name, index) => ({
    weight: [0.5, 0.3, 0.2][index],
    inputs: NAMES.map((_, input) => (input + index) % NAMES.length).toSorted((a, b) =>
      index === 1 ? b - a : a - b,
    ),
    classifier: classifiers[name],
  }));
  for (const combines of ['scores', 'margins'])
    classifiers[`of_${combines}`] = { predictor: { kind: 'ensemble', combines, intercept: 0.1, members } };

  return Object.entries(classifiers).map(([name, classifier]) => ({
    name,
    model: asModel(classifier, frame),
  }));
}
