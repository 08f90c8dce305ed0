import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError, parseInput } from '../../../src-main/contract/errors.ts';
import { modelSchema } from '../../../src-main/contract/model/file.ts';
import { pack } from '../../../src-main/models/predictors.ts';
import { margins } from '../../../src-main/models/score.ts';
import { changeColumn, fit, gaussians, modelOf } from '../../support/toy-frames.ts';
import { slowMargin } from './twin.ts';

function events(count, name) {
  const frame = changeColumn(gaussians(count, name, { shifts: [1.5, -1, 0, 0.5, 0.2] }), 1, (value, row) =>
    row % 7 === 0 ? NaN : Math.exp(value),
  );
  const ids = BigInt64Array.from(
    frame.labels,
    (_, row) => (row % 3 === 0 ? -1n : 1n) * (2n ** 60n + BigInt(row >> 1)),
  );
  return { ...frame, eventIds: () => ids };
}
const [train, fresh] = [events(400, 'train'), events(150, 'fresh')];

const classifiers = [
  ['mlp', { layers: [19, 70, 3], epochs: 5 }],
  ['mlp', { layers: [20, 9], activation: 'silu', sparsity: 0.05, epochs: 5 }],
  ['mlp', { layers: [9], activation: 'tanh', scaling: 'standardise', epochs: 5 }],
  ['svm', { c: 1000 }],
  ['svm', { kernel: 'linear', rotation: 'pca', variance: 0.8 }],
  ['knn', { k: 1 }],
  ['knn', { scaling: 'standardise', impute: 'mean' }],
  ['fisher', { rotation: 'decorrelate' }],
  ['likelihood', {}],
  ['cuts', {}],
  ['logistic', { ensemble: 'downsampled', members: 2 }],
  ['logistic', { ensemble: 'kfold', members: 3 }],
].map(([learner, settings]) => [
  `${learner} ${JSON.stringify(settings)}`,
  fit(learner, train, settings).classifier,
]);

const averaged = (classifier) => ({
  predictor: {
    kind: 'ensemble',
    combines: 'scores',
    intercept: 0,
    members: [0.25, 0.75].map((weight, index) => ({ weight, inputs: [index, 1, 2, 3, 4], classifier })),
  },
});
classifiers.push(['an average of scores', averaged(classifiers[0][1])]);

const load = (classifier) =>
  parseInput(modelSchema, JSON.parse(JSON.stringify(modelOf(classifier, train)))).classifier;

function paths(value, path = []) {
  if (typeof value !== 'object' || value === null) return [path];
  const keys = Array.isArray(value) ? Object.keys(value).slice(0, 2) : Object.keys(value);
  return [path, ...keys.flatMap((key) => paths(value[key], [...path, key]))];
}

describe.each(classifiers)('%s', (_, classifier) => {
  test('scores as the file format says', () => {
    margins(classifier, fresh).forEach((margin, row) => {
      const features = fresh.columns.map((column) => column.values()[row]);
      expect(margin).toBeCloseTo(
        slowMargin(classifier, features, fresh.eventIds()[row]),
        classifier.predictor.kind === 'kernel' ? 7 : 4,
      );
    });
  });

  test('once damaged, is refused in words or still gives numbers', () => {
    const damage = fc.constantFrom(
      () => undefined,
      () => null,
      () => -1,
      () => 1e9,
      () => 1e300,
      () => '',
      () => [],
      (value) => value?.slice?.(1),
      (value) => value?.slice?.(16),
      (value) => value?.concat?.(value),
      (value) => (typeof value === 'string' ? value.replace(/./g, '/') : 0.5),
    );
    fc.assert(
      fc.property(fc.constantFrom(...paths(classifier).slice(1)), damage, (path, change) => {
        const damaged = structuredClone(classifier);
        const holder = path.slice(0, -1).reduce((part, key) => part[key], damaged);
        holder[path.at(-1)] = change(holder[path.at(-1)]);
        let found;
        try {
          found = margins(load(damaged), fresh);
        } catch (error) {
          return error instanceof InputError;
        }
        return found.every(Number.isFinite);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

test('a model for another number of features is refused on loading', () => {
  const linear = { predictor: { kind: 'linear', intercept: 0, coefficients: [1, 2] } };
  expect(() => load(linear)).toThrow(/do not fit/);
});

test('a stored number that is not finite is refused', () => {
  const layers = [{ weights: pack(Float32Array.of(1, 1, NaN, 1, 1)), biases: pack(Float32Array.of(0)) }];
  expect(() => margins(load({ predictor: { kind: 'network', activation: 'relu', layers } }), fresh)).toThrow(
    /damaged/,
  );
});

test('ensembles nested too deep are refused', () => {
  const nest = (classifier) => ({
    predictor: {
      kind: 'ensemble',
      combines: 'margins',
      intercept: 0,
      members: [{ weight: 1, inputs: [0, 1, 2, 3, 4], classifier }],
    },
  });
  const nested = (depth) => (depth === 0 ? classifiers[0][1] : nest(nested(depth - 1)));
  expect(margins(load(nested(8)), fresh)).toEqual(margins(nested(0), fresh));
  expect(() => load(nested(9))).toThrow(/at most 8 deep/);
});

test('an average of scores keeps margins of 40 and 41 apart', () => {
  const constant = (intercept) => ({
    predictor: { kind: 'linear', intercept, coefficients: [0, 0, 0, 0, 0] },
  });
  const plain = gaussians(2, 'plain', { shifts: [0, 0, 0, 0, 0] });
  for (const margin of [40, 41]) expect(margins(averaged(constant(margin)), plain)[0]).toBeCloseTo(margin, 9);
});
