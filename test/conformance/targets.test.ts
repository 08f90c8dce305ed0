// What every learner must do with each other target, and each loss, that it takes.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean, range, sum } from 'd3-array';
import { afterEach, describe, expect, test } from 'vitest';
import { learns } from '../../src-main/contract/target.ts';
import { readModel } from '../../src-main/formats/model-file.ts';
import { memoryColumn } from '../../src-main/frames/frame.ts';
import { setThreads } from '../../src-main/kernels/threads.ts';
import { learners } from '../../src-main/learners/index.ts';
import { predictionOf, probabilities, uncrossed } from '../../src-main/models/link.ts';
import { outputs } from '../../src-main/models/score.ts';
import { allRows, filterRows } from '../../src-main/numerics/rows.ts';
import { scratchFolder } from '../support/scratch.ts';
import { CENTRES, NOISE, noisyValues, threeClasses } from '../support/target-toys.ts';
import { changeColumn, fit, modelOf, takeRows } from '../support/toy-frames.ts';

const EVENTS = 900;
const QUANTILES = [0.16, 0.5, 0.84];
/** Enough to learn the toys. */
const QUICK = {
  bdt: { rate: 0.2, depth: 3, patience: 10 },
  forest: { trees: 20 },
  adaboost: { trees: 50 },
  mlp: { layers: [32], epochs: 25 },
};

const folder = scratchFolder();
const weighted = (frame, weightOf) => ({ ...frame, weights: frame.weights.map((_, row) => weightOf(row)) });
const withValues = (frame, change) => ({
  ...frame,
  target: { kind: 'values', values: frame.target.values.map(change) },
});
const taken = (frame, rows) => ({
  ...takeRows(frame, rows),
  target: frame.target.values
    ? { kind: 'values', values: Float32Array.from(rows, (row) => frame.target.values[row]) }
    : frame.target,
});

const classes = {
  kind: 'multiclass',
  toy: threeClasses,
  target: { kind: 'classes', names: ['a', 'b', 'c'] },
  discriminant: { signal: [1, 0, 0], background: [0, 1, 1] },
  spoilt: (frame, isWrong) => ({
    ...frame,
    labels: frame.labels.map((label, row) => (label + isWrong(row)) % 3),
  }),
  /** The share of the events that are put in a wrong class. It is 0.22 at best. */
  errorOf: (found, { labels }) =>
    mean(labels, (label, row) => Number(found.some((own) => own[row] > found[label][row]))),
  bound: () => 0.3,
};
const values = (loss, quantiles?) => ({
  kind: 'regression',
  loss,
  toy: noisyValues,
  target: { kind: 'values', expression: 'value', quantiles },
  spoilt: (frame, isWrong) => withValues(frame, (value, row) => (isWrong(row) ? 203 - value : value)),
  /** It is 1 at best, 2.1 for a straight line, and 3.1 for a constant. */
  errorOf: (found, { target }) =>
    Math.sqrt(mean(predictionOf(found, quantiles), (value, row) => (value - target.values[row]) ** 2)) /
    NOISE,
  bound: (name) => (name === 'fisher' ? 2.2 : 1.5),
});
const cases = learners.flatMap((learner) =>
  [classes, values('squared'), values('huber'), values('quantile', QUANTILES)]
    .filter(({ kind }) => learns(learner, kind))
    .map((own) => ({ name: learner.name, title: own.loss ?? own.kind, ...own })),
);

afterEach(() => setThreads());

test('every learner takes several classes, and six take a value', () => {
  expect(learners.every((learner) => learns(learner, 'multiclass'))).toBe(true);
  expect(learners.filter((learner) => learns(learner, 'regression')).map(({ name }) => name)).toEqual([
    'bdt',
    'forest',
    'tree',
    'mlp',
    'knn',
    'fisher',
  ]);
});

describe.each(cases)('$name, $title', ({ name, loss, toy, target, discriminant, spoilt, errorOf, bound }) => {
  const [train, fresh] = [toy(EVENTS), toy(3000, 2)];
  const fitted = (frame, settings?, options?) =>
    fit(name, frame, { ...QUICK[name], ...(loss && { loss }), ...settings }, options);
  const found = (frame, settings?, options?) => outputs(fitted(frame, settings, options).classifier, fresh);
  const expectToLearn = (own) => expect(errorOf(own, fresh)).toBeLessThan(bound(name));

  test('learns, alike on any number of threads and at any scale of the weights', () => {
    const [alone, together] = [1, 3].map((threads) => {
      setThreads(threads);
      return found(weighted(train, (row) => (1 + (row % 7)) * 2 ** (-10 * threads)));
    });
    expectToLearn(alone);
    expect(together).toEqual(alone);
  });

  test('follows the weights', () => {
    const isWrong = (row) => row % 4 < 2;
    expectToLearn(found(weighted(spoilt(toy(3 * EVENTS), isWrong), (row) => (isWrong(row) ? 0.001 : 1))));
  });

  test('takes an event of weight 0 as absent, and reads no truth or weight outside its rows', () => {
    const isAbsent = (row) => row % 5 === 0;
    const rows = filterRows(allRows(EVENTS), (row) => !isAbsent(row));
    const changed = spoilt(train, isAbsent);
    expect(found(weighted(changed, (row) => Number(!isAbsent(row))))).toEqual(found(taken(train, rows)));
    expect(
      found(
        weighted(changed, (row) => (isAbsent(row) ? 9 : 1)),
        {},
        { rows },
      ),
    ).toEqual(found(train, {}, { rows }));
  });

  test('uses the sign of negative weights, or says that it does not', () => {
    // Wrong events, each added with weight +1 and again with -1.
    const rows = [...allRows(EVENTS), ...range(180).map((index) => index >> 1)];
    const frame = weighted(
      spoilt(taken(train, rows), (row) => row >= EVENTS),
      (row) => (row >= EVENTS && row % 2 ? -1 : 1),
    );
    const { classifier, notes } = fitted(frame);
    const admits = notes.some((note) => /negative|sign/.test(note));
    expect(errorOf(outputs(classifier, fresh), fresh)).toBeLessThan(bound(name) * (admits ? 1.3 : 1));
  });

  test('takes missing, infinite, huge and constant features, and answers alike once saved and loaded', async () => {
    const odd = (frame) => ({
      ...frame,
      columns: [
        ...changeColumn(frame, 1, (value, row) => [Infinity, -Infinity, 3e38, NaN][row] ?? value).columns,
        memoryColumn('flat', new Float32Array(frame.rowCount).fill(7)),
      ],
    });
    const { classifier } = fitted(odd(train));
    const path = join(folder, `${name}.json`);
    writeFileSync(path, JSON.stringify({ ...modelOf({ ...classifier, discriminant }, odd(train)), target }));
    const own = outputs(classifier, odd(fresh));
    expect(outputs((await readModel(path)).classifier, odd(fresh))).toEqual(own);
    expect(
      errorOf(
        own.map((all) => all.subarray(4)),
        taken(fresh, range(4, 3000)),
      ),
    ).toBeLessThan(bound(name));
  });

  test.each([3, 10])('trains on %i events', (count) => {
    expect(found(taken(train, allRows(count))).every((own) => own.every(Number.isFinite))).toBe(true);
  });

  if (!loss)
    test("balances the classes, and comes near each one's true probability", () => {
      const shares = probabilities(found(weighted(train, (row) => (train.labels[row] === 2 ? 0.01 : 1))));
      for (const own of shares) expect(Math.abs(mean(own) - 1 / 3)).toBeLessThan(0.05);
      const [x, y] = fresh.columns.map((column) => column.values());
      const errors = range(3000).map((row) => {
        const densities = CENTRES.map(([a, b]) => Math.exp(-((x[row] - a) ** 2 + (y[row] - b) ** 2) / 2));
        return mean(shares, (own, k) => Math.abs(own[row] - densities[k] / sum(densities)));
      });
      expect(mean(errors)).toBeLessThan(name === 'fisher' || name === 'logistic' ? 0.03 : 0.13);
    });

  if (loss)
    test.each([2 ** -70, 2 ** 70])('predicts alike in a unit of %d', (unit) => {
      const scaled = found(withValues(train, (value) => value * unit)).map((own) =>
        own.map((value) => value / unit),
      );
      expect(errorOf(scaled, fresh)).toBeCloseTo(errorOf(found(train), fresh), 1);
    });

  if (loss)
    test('predicts a target that never varies', () => {
      for (const own of found(withValues(train, () => 5)))
        expect(mean(own, (value) => Math.abs(value - 5))).toBeLessThan(0.05);
    });

  if (loss && loss !== 'squared')
    test('is not pulled by outliers', () => {
      // They raise the mean by 1.
      const predicted = predictionOf(
        found(withValues(train, (value, row) => (row % 25 ? value : value + 25))),
        target.quantiles,
      );
      expect(Math.abs(mean(predicted) - mean(fresh.target.values))).toBeLessThan(0.25);
    });

  if (loss === 'quantile')
    test('has an interval that covers 68% of fresh events', () => {
      const [low, , high] = uncrossed(found(toy(8000, 3)));
      const covered = mean(fresh.target.values, (value, row) =>
        Number(value >= low[row] && value <= high[row]),
      );
      expect(Math.abs(covered - 0.68)).toBeLessThan(0.04);
    });
});
