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

  return Object.entries(classifiers).map(([name, classifier]) => {
    const model = modelOf(classifier, frame);
    const sentinels = [{ value: SENTINEL, columns: [NAMES[0]] }];
    return { name, model: { ...model, cut: 0.6, recipe: { ...model.recipe, sentinels, eventId: 'event' } } };
  });
}
