// What every learner must do. A new one is covered as soon as it is in the list.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { InputError } from '../../src-main/contract/errors.ts';
import { scoreOf } from '../../src-main/statistics/scores.ts';
import { allowedValues, parseSetting } from '../../src-main/contract/settings.ts';
import { readModel } from '../../src-main/formats/model-file.ts';
import { memoryColumn } from '../../src-main/frames/frame.ts';
import { setThreads } from '../../src-main/kernels/threads.ts';
import { trainingEstimates } from '../../src-main/learners/estimate.ts';
import { learners } from '../../src-main/learners/index.ts';
import { margins } from '../../src-main/models/score.ts';
import { allRows, filterRows } from '../../src-main/numerics/rows.ts';
import { scratchFolder } from '../support/scratch.ts';
import { aucOf, changeColumn, fit, gaussians, modelOf, takeRows } from '../support/toy-frames.ts';

const train = gaussians(1200, 'train');
const fresh = gaussians(3000, 'fresh');
const folder = scratchFolder();
const GOOD_AUC = 0.83;

const weighted = (frame, weightOf) => ({ ...frame, weights: frame.weights.map((_, row) => weightOf(row)) });
const uneven = weighted(train, (row) => 0.3 + (row % 7));
const meanScore = (values) => values.reduce((sum, margin) => sum + scoreOf(margin), 0) / values.length;

afterEach(() => setThreads());

describe.each(learners.map((learner) => [learner.name, learner]))('%s', (name, learner) => {
  const scores = (frame, settings?, options?) =>
    margins(fit(name, frame, settings, options).classifier, fresh);

  test('learns, and centres its scores although signal is rare', () => {
    expect(aucOf(fit(name, train), fresh)).toBeGreaterThan(GOOD_AUC);
    expect(Math.abs(meanScore(scores(gaussians(3000, 'rare', { signalEvery: 8 }))) - 0.5)).toBeLessThan(0.15);
  });

  test('gives identical scores when all weights, or one class, are scaled', () => {
    const expected = scores(uneven);
    expect(scores(weighted(uneven, (row) => uneven.weights[row] * 2 ** -30))).toEqual(expected);
    expect(scores(weighted(uneven, (row) => uneven.weights[row] * (uneven.labels[row] ? 1024 : 1)))).toEqual(
      expected,
    );
  });

  test('follows the weights', () => {
    // Half of the events have the wrong label, and only their weight tells.
    const labels = train.labels.map((label, row) => (row % 4 < 2 ? label : 1 - label));
    const frame = weighted({ ...train, labels }, (row) => (row % 4 < 2 ? 1 : 0.01));
    expect(aucOf(fit(name, frame), fresh)).toBeGreaterThan(0.8);
  });

  test('takes an event of weight 0 as absent, whatever it holds', () => {
    const absent = (row) => row % 5 === 0;
    const zeroed = weighted(
      changeColumn(train, 0, (value, row) => (absent(row) ? 50 + row : value)),
      (row) => Number(!absent(row)),
    );
    expect(scores(zeroed)).toEqual(
      scores(
        takeRows(
          train,
          filterRows(allRows(1200), (row) => !absent(row)),
        ),
      ),
    );
  });

  test('uses the sign of negative weights, or says that it does not', () => {
    // Wrongly labelled events, each added with weight +1 and again with -1.
    const extra = Array.from({ length: 240 }, (_, index) => index >> 1);
    const frame = takeRows(train, [...allRows(1200), ...extra]);
    extra.forEach((_, index) => {
      frame.labels[1200 + index] ^= 1;
      frame.weights[1200 + index] = index % 2 ? -1 : 1;
    });
    const fitted = fit(name, frame);
    const admits = fitted.notes.some((note) => /negative|sign/.test(note));
    expect(aucOf(fitted, fresh)).toBeGreaterThan(admits ? 0.78 : aucOf(fit(name, train), fresh) - 0.02);
  });

  test('learns from where values are missing', () => {
    const holed = (frame) =>
      changeColumn(frame, 2, (value, row) => (frame.labels[row] === 0 && row % 5 > 0 ? NaN : value));
    expect(aucOf(fit(name, holed(train)), holed(fresh))).toBeGreaterThan(0.94);
  });

  test('scores values that it never met: missing, infinite and huge', () => {
    const odd = [NaN, Infinity, -Infinity, 3e38, -3e38, 1e-44];
    const frame = [0, 1, 2].reduce(
      (own, index) => changeColumn(own, index, (_, row) => odd[Math.floor(row / 6 ** index) % 6]),
      fresh,
    );
    expect(margins(fit(name, train).classifier, frame).every(Number.isFinite)).toBe(true);
  });

  test('survives a few infinite and huge training values', () => {
    const frame = changeColumn(train, 0, (value, row) => [Infinity, -Infinity, 3e38, NaN][row] ?? value);
    expect(aucOf(fit(name, frame), fresh)).toBeGreaterThan(GOOD_AUC);
  });

  test('is not put off by constant, empty and repeated columns', () => {
    const padded = (frame) => ({
      ...frame,
      columns: [
        ...[7, NaN].map((value) => memoryColumn(String(value), new Float32Array(frame.rowCount).fill(value))),
        ...frame.columns,
        memoryColumn('copy', frame.columns[0].values()),
      ],
    });
    expect(aucOf(fit(name, padded(train)), padded(fresh))).toBeGreaterThan(GOOD_AUC);
  });

  test('gives one score to all when no feature varies', () => {
    const flat = { ...train, columns: [memoryColumn('flat', new Float32Array(1200))] };
    const found = margins(fit(name, flat).classifier, flat);
    expect(new Set(found).size).toBe(1);
    expect(Math.abs(found[0])).toBeLessThan(0.7);
  });

  test.each([2, 3, 10])('trains on %i events', (count) => {
    expect(scores(takeRows(train, allRows(count))).every(Number.isFinite)).toBe(true);
  });

  test('refuses a single class, and a class whose weights cancel', () => {
    expect(() => fit(name, { ...train, labels: new Uint8Array(1200) })).toThrow(/no signal events/);
    expect(() =>
      fit(
        name,
        weighted(train, (row) => (row % 4 === 1 ? -1 : 1)),
      ),
    ).toThrow(/background training events add up to 0/);
  });

  test('reads no label or weight outside its rows', () => {
    const rows = allRows(900);
    const altered = weighted(
      { ...train, labels: train.labels.map((label, row) => (row < 900 ? label : 1)) },
      (row) => (row < 900 ? 1 : 9),
    );
    expect(scores(altered, {}, { rows })).toEqual(scores(train, {}, { rows }));
  });

  test('gives identical scores on any number of threads', () => {
    const [alone, together] = [1, 3].map((threads) => {
      setThreads(threads);
      return scores(gaussians(5000, 'threads'), name === 'mlp' ? { epochs: 3 } : {});
    });
    expect(together).toEqual(alone);
  });

  test('scores an event alike in any company, and leaves the frame as it was', () => {
    const { classifier } = fit(name, train);
    const all = margins(classifier, fresh);
    const rows = Uint32Array.of(3, 64, 65, 2999);
    expect([...margins(classifier, fresh, rows)]).toEqual([...rows].map((row) => all[row]));
    expect(margins(classifier, fresh, new Uint32Array())).toHaveLength(0);
    expect(train.columns[0].values()).toEqual(gaussians(1200, 'train').columns[0].values());
    expect(fresh.columns[0].values()).toEqual(gaussians(3000, 'fresh').columns[0].values());
  });

  test.each([
    {},
    { impute: 'mean', scaling: 'standardise', rotation: 'decorrelate' },
    { scaling: 'gaussianise', rotation: 'pca', ensemble: 'cv', members: 2 },
  ])('gives identical scores once saved and loaded, with %j', async (settings) => {
    const holed = (frame) => changeColumn(frame, 1, (value, row) => (row % 11 === 0 ? NaN : value));
    const fitted = fit(name, holed(uneven), settings);
    const path = join(folder, `${name}.json`);
    writeFileSync(path, JSON.stringify(modelOf(fitted.classifier, train)));
    expect(margins((await readModel(path)).classifier, holed(fresh))).toEqual(
      margins(fitted.classifier, holed(fresh)),
    );
    expect(aucOf(fitted, fresh)).toBeGreaterThan(0.78);
  });

  test('refuses a setting out of range, and gives the range', () => {
    for (const [key, setting] of Object.entries(learner.settings)) {
      const wrong = 'max' in setting ? setting.max + 1 : 'nonsense';
      expect(() => fit(name, train, { [key]: wrong })).toThrow(
        new InputError(`${key} must be ${allowedValues(setting)}, not "${wrong}".`),
      );
      for (const value of [setting.default, setting.search?.low, setting.search?.high]) {
        if (value !== undefined) expect(parseSetting(key, setting, value)).toEqual(value);
      }
    }
  });

  test('expects more events to take longer', () => {
    const seconds = (rows) =>
      trainingEstimates({ rows, features: 28 }, {}).find((own) => own.learner === name).seconds;
    expect(seconds(1e3)).toBeGreaterThan(0);
    expect(seconds(1e6)).toBeGreaterThan(seconds(1e3));
  });
});
