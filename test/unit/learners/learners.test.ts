import { range } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { scoreOf } from '../../../src-main/statistics/scores.ts';
import { memoryColumn, memoryFrame } from '../../../src-main/frames/frame.ts';
import { trainingEstimates } from '../../../src-main/learners/estimate.ts';
import { efficienciesAt } from '../../../src-main/metrics/roc.ts';
import { rankEvents, scoredEvents } from '../../../src-main/metrics/scored.ts';
import { unpack } from '../../../src-main/models/predictors.ts';
import { margins } from '../../../src-main/models/score.ts';
import { preprocess } from '../../../src-main/models/steps.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { threeVariables } from '../../support/public-frames.ts';
import { hasRealData } from '../../support/real-data.ts';
import { aucOf, changeColumn, fit, gaussians, takeRows } from '../../support/toy-frames.ts';

const train = gaussians(8000, 'train');
const fresh = gaussians(8000, 'fresh');
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const [x0, x1] = fresh.columns.map((column) => column.values());
/** The true log-odds of the fresh events. */
const truth = Float64Array.from(x0, (value, row) => 1.5 * value - x1[row] - (1.5 ** 2 + 1) / 2);

test.each([
  ['fisher', {}, 0.015],
  ['logistic', {}, 0.015],
  ['likelihood', {}, 0.025],
  ['mlp', {}, 0.025],
  ['svm', { kernel: 'linear' }, 0.02],
  ['svm', { gamma: 0.02 }, 0.025],
  ['svm', { c: 0.01, gamma: 0.02 }, 0.025],
])('%s %j gives the true probabilities of two Gaussians', (learner, settings, tolerance) => {
  const found = margins(fit(learner, train, settings).classifier, fresh);
  expect(mean(found.map((margin, row) => Math.abs(scoreOf(margin) - scoreOf(truth[row]))))).toBeLessThan(
    tolerance,
  );
});

test.each([
  ['fisher', 'none'],
  ['logistic', 'none'],
  ['logistic', 'decorrelate'],
  ['fisher', 'pca'],
])("%s's coefficients, with rotation %s, are in the features' own units", (learner, rotation) => {
  const frame = changeColumn(train, 1, (value) => 100 * value + 500);
  const { classifier, coefficients } = fit(learner, frame, { rotation, variance: 1 });
  const raw = coefficients.terms.map((term) => term.raw);
  expect(coefficients.terms.map(({ name }) => name)).toEqual(['x0', 'x1', 'x2']);
  expect(Math.abs(raw[0] - 1.5)).toBeLessThan(0.1);
  expect(raw[1]).toBeCloseTo(-0.01, 2.7);
  const byHand = frame.columns.reduce(
    (sum, column, index) => sum + raw[index] * column.values()[5],
    coefficients.intercept,
  );
  expect(margins(classifier, frame)[5]).toBeCloseTo(byHand, 4);
});

test.skipIf(!hasRealData).each(['mlp', 'svm'])(
  '%s keeps 99% of the three-variable signal at 1% background',
  (learner) => {
    const { train: given, test: held } = threeVariables();
    const ranked = rankEvents(scoredEvents(held, margins(fit(learner, given).classifier, held)));
    expect(efficienciesAt(ranked, [0.01])[0]).toBeGreaterThan(0.99);
  },
);

describe('preprocessing', () => {
  const skewed = changeColumn(
    changeColumn(train, 2, (value, row) => train.columns[0].values()[row] + 0.05 * value),
    1,
    Math.exp,
  );
  const inputs = (settings) => preprocess(fit('fisher', skewed, settings).classifier.steps, skewed);
  const covariance = (a, b) => mean(a.map((value, row) => value * b[row])) - mean(a) * mean(b);

  test('Gaussianising gives a normal shape', () => {
    const values = inputs({ scaling: 'gaussianise' })[1];
    expect(mean(values.map((value) => Number(value > 1)))).toBeCloseTo(0.1587, 2);
    expect(mean(values.map((value) => Number(value < -2)))).toBeCloseTo(0.0228, 2);
  });

  test('decorrelating gives the unit matrix', () => {
    const columns = inputs({ rotation: 'decorrelate' });
    columns.forEach((a, i) =>
      columns.forEach((b, j) => expect(covariance(a, b)).toBeCloseTo(Number(i === j), 2)),
    );
  });

  test('PCA drops the direction that a near copy adds', () => {
    expect(inputs({ rotation: 'pca' })).toHaveLength(2);
    expect(inputs({ rotation: 'pca', variance: 1 })).toHaveLength(3);
  });

  test('decorrelating lets the likelihood see what is hidden in a correlation', () => {
    const mixed = (frame) => {
      const noise = frame.columns[2].values();
      return changeColumn(
        changeColumn(frame, 0, (value, row) => value + 5 * noise[row]),
        1,
        (value, row) => value + 5 * noise[row],
      );
    };
    const [plain, rotated] = ['none', 'decorrelate'].map((rotation) =>
      aucOf(fit('likelihood', mixed(train), { rotation }), mixed(fresh)),
    );
    expect(rotated).toBeGreaterThan(plain + 0.15);
  });
});

describe('the network', () => {
  test('stops early at its best validation loss, and reports each epoch', () => {
    const points = [];
    const { bestRound } = fit(
      'mlp',
      takeRows(train, allRows(600)),
      { patience: 4 },
      { report: ({ point }) => points.push(point) },
    );
    expect(points).toHaveLength(bestRound + 4);
    expect(points[bestRound - 1].validationLoss).toBe(
      Math.min(...points.map((point) => point.validationLoss)),
    );
  });

  test('stops with a message when it diverges', () => {
    expect(() => fit('mlp', train, { rate: 10, layers: [64, 64, 64] })).toThrow(
      /diverged.*Lower its learning rate/,
    );
  });

  test('refuses a size that would exhaust the memory', () => {
    expect(() => fit('mlp', train, { layers: [4096, 4096, 4096] })).toThrow(/20 million parameters/);
  });
});

test('past its practical size the SVM says so beforehand, and subsamples without losing rare signal', () => {
  const estimate = (rows, svm = {}) =>
    trainingEstimates({ rows, features: 28 }, { svm }).find(({ learner }) => learner === 'svm');
  expect(estimate(20_000).subsample).toBeNull();
  expect(estimate(1e6).subsample.events).toBe(50_000);
  expect(estimate(1e6, { kernel: 'linear' }).subsample).toBeNull();

  const rare = gaussians(20_000, 'rare', { signalEvery: 100 });
  expect(fit('svm', rare, { events: 1000 }).notes[0]).toMatch(
    /20,000 events are more than is practical.*1,000/,
  );
  const votes = unpack(fit('knn', rare, { events: 1000 }).classifier.predictor.votes);
  expect([votes.length, votes.filter((vote) => vote > 0).length]).toEqual([1000, 200]);
  expect(mean(votes)).toBeCloseTo(0, 5);
});

test('kNN is not swayed by the order of a file when many events tie', () => {
  const labels = new Uint8Array(2000).fill(1, 0, 1000);
  const frame = memoryFrame(
    [
      memoryColumn(
        'bit',
        Float32Array.from(labels, (_, row) => row % 2),
      ),
    ],
    { labels },
  );
  expect(Math.abs(margins(fit('knn', frame).classifier, frame)[0])).toBeLessThan(1);
});

describe('straight cuts', () => {
  const frame = takeRows(train, allRows(4000));
  const [a, b] = frame.columns.map((column) => column.values());
  const byLabel = [range(1, 4000, 2), range(0, 4000, 2)];
  const share = (label, passes) => byLabel[label].filter(passes).length / 2000;

  const tried = range(-2, 3.5, 0.1).flatMap((low) =>
    range(-2.5, 3, 0.1).map((high) =>
      [1, 0].map((label) => share(label, (row) => a[row] >= low && b[row] < high)),
    ),
  );

  test.each([true, false])('match an exhaustive search at every efficiency (nested: %s)', (nested) => {
    const { cutSets } = fit('cuts', frame, { nested, step: 0.1, penalty: 0.1 });
    expect(cutSets.map(({ signalEfficiency }) => Math.round(10 * signalEfficiency))).toEqual(range(1, 11));
    for (const { signalEfficiency, backgroundEfficiency } of cutSets) {
      const best = Math.min(
        ...tried.filter(([signal]) => signal >= signalEfficiency).map(([, background]) => background),
      );
      expect(backgroundEfficiency).toBeLessThan(1.03 * best + 0.002);
    }
  });

  test('do not pass off a cut on a scaled feature as one on the feature', () => {
    expect(fit('cuts', frame, { scaling: 'standardise' }).cutSets[5].expression).toMatch(
      /^`x0 \(standardised\)` >= /,
    );
  });

  test('pass just the events that a cut on the score passes, with the stated efficiencies', () => {
    const holed = changeColumn(frame, 0, (value, row) => (row % 6 === 0 ? NaN : value));
    const { classifier, cutSets } = fit('cuts', holed);
    const scores = margins(classifier, holed).map(scoreOf);
    const columns = holed.columns.map((column) => column.values());
    expect(cutSets.some(({ expression }) => expression.includes('isnan(x0) ||'))).toBe(true);
    for (const { expression, score, signalEfficiency } of cutSets) {
      const holds = new Function('isnan', 'x0', 'x1', 'x2', `return Boolean(${expression})`);
      const passes = (row) => holds(Number.isNaN, ...columns.map((values) => values[row]));
      expect(scores.every((own, row) => own >= score === passes(row))).toBe(true);
      expect(share(1, passes)).toBeCloseTo(signalEfficiency, 9);
    }
  });
});
