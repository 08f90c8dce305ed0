import { join } from 'node:path';
import { mean, range } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { designOf } from '../../../src-main/contract/design.ts';
import { CancelledError } from '../../../src-main/contract/errors.ts';
import { findLearner } from '../../../src-main/learners/index.ts';
import {
  openingCount,
  proposeAtRandom,
  proposeByImprovement,
} from '../../../src-main/validation/tuning/proposals.ts';
import { search } from '../../../src-main/validation/tuning/search.ts';
import { dimensionOf, gridOf, spaceOf, stepsAlong } from '../../../src-main/validation/tuning/space.ts';
import { cliJson } from '../../support/cli.ts';
import { engineWith, firstPoint } from '../../support/engine.ts';
import { hasRealData, realFile } from '../../support/real-data.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { threeClasses } from '../../support/target-toys.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const file = writeEvents(join(scratchFolder(), 'events.csv'), 3000, twoGaussians);
const { settings } = findLearner('bdt');

describe('the space', () => {
  test('follows the declared scale unless given one', () => {
    const steps = (axis) => stepsAlong(dimensionOf(settings, 'rate', axis), 3);
    expect(steps({ low: 0.01, high: 1 })).toEqual([0.01, 0.1, 1]);
    expect(steps({ low: 0.1, high: 0.9, scale: 'linear' })).toEqual([0.1, 0.5, 0.9]);
  });

  test('has every combination of lists, and no repeated whole number', () => {
    const grid = gridOf(
      spaceOf(settings, { depth: { low: 1, high: 3 }, rate: { values: ['0.1', '0.2'] } }, true),
      30,
    );
    expect(grid).toEqual([1, 2, 3].flatMap((depth) => [0.1, 0.2].map((rate) => ({ depth, rate }))));
  });

  test.each([
    [{ depth: { low: 5, high: 2 } }, /must rise/],
    [{ depth: { values: ['deep'] } }, /depth must be a whole number/],
    [{ gain: { low: 0, high: 1, scale: 'log' } }, /above 0/],
    [{ height: { values: [1] } }, /no setting "height"/],
  ])('refuses %j', (over, message) => {
    expect(() => spaceOf(settings, over, false)).toThrow(message);
  });
});

test.each([1, 4])(
  'Bayesian search, %i at a time, gets nearer a peak than random search with twice the trials',
  (batch) => {
    const score = ([x, y, z]) => -4 * (x - 0.2) ** 2 - 2 * (y - 0.7 - x / 2) ** 2 - 0.05 * z;
    const bestOf = (propose, trials, seed) => {
      const observed = [];
      while (observed.length < trials) {
        // As in a search, the opening points are proposed together.
        const count = Math.min(observed.length ? batch : openingCount(3), trials - observed.length);
        const pending = [];
        while (pending.length < count) pending.push(propose(observed, 3, seed, pending)[0]);
        observed.push(...pending.map((point) => ({ point, score: score(point) })));
      }
      return Math.max(...observed.map((trial) => trial.score));
    };
    expect(mean(range(8), (seed) => bestOf(proposeByImprovement, 15, seed))).toBeGreaterThan(
      mean(range(8), (seed) => bestOf(proposeAtRandom, 30, seed)),
    );
  },
);

test('a tree count read off a larger fit scores as a fit of its own does', async () => {
  const engine = await engineWith(file);
  const { result } = await engine.runs.complete('tune', {
    search: 'grid',
    over: { trees: { values: [40, 10] } },
  });
  await engine.api.edit({ edit: { settings: { bdt: { trees: 10, patience: 0 } } } });
  const alone = await engine.runs.complete('crossValidate', { folds: 3 });
  expect(result.trials[1]).toMatchObject({
    settings: { trees: 10, patience: 0 },
    folds: alone.result.folds.map(({ auc }) => auc),
  });
});

test('a hopeless trial is dropped, and never wins', async () => {
  const engine = await engineWith(file);
  await engine.api.edit({ edit: { settings: { bdt: { trees: 100, patience: 0, rate: 0.5 } } } });
  const { result } = await engine.runs.complete('tune', {
    search: 'grid',
    over: { depth: { values: [1, 12] } },
    folds: 4,
  });
  expect(result.trials.map(({ dropped }) => dropped)).toEqual([false, true]);
  expect(result.trials[1].folds.length).toBeLessThan(4);
  expect(result.best.settings).toEqual({ depth: 1 });
});

test('a stopped search keeps its trials, can be adopted, and resumes to the same end', async () => {
  const options = { trials: 12 };
  const engine = await engineWith(file);
  const stopped = engine.runs.start('tune', options);
  await firstPoint(engine, stopped.id);
  await engine.api.cancelJob(stopped);
  await expect(stopped.result).rejects.toThrow(CancelledError);
  expect(stopped.points.length).toBeLessThan(12);

  const winner = await engine.api.runResult(await engine.api.adoptTuning(stopped));
  expect(stopped.points.map((trial) => trial.settings)).toContainEqual(winner.settings);
  await engine.api.undo({});
  const resumed = await engine.runs.complete('tune', options);
  expect(resumed.result).toEqual((await (await engineWith(file)).runs.complete('tune', options)).result);
});

test('a search that was stopped within a batch resumes to the same end, and repeats no trial', () => {
  const design = designOf({ learner: 'bdt', settings: { trees: 5 } });
  const over = { depth: { low: 1, high: 5 }, rate: { low: 0.1, high: 1 } };
  const input = { design, search: 'bayes', over, trials: 13, batch: 4, folds: 2, metric: 'log-loss' };
  const after = (finished) => {
    const stored = [...finished];
    search(threeClasses(300), input, {
      seed: 1,
      finished,
      report() {},
      store: (more) => stored.push(...more),
    });
    return stored;
  };
  const whole = after([]);
  expect(new Set(whole.map((trial) => JSON.stringify(trial.settings))).size).toBe(13);
  for (const count of [2, 7]) expect(after(whole.slice(0, count))).toEqual(whole);
});

describe.skipIf(!hasRealData)('on real data', () => {
  const higgs = [realFile('higgs/Higgs_data.root'), '--folds', 3, '--set', 'subsample=0.5', 'colsample=0.5'];

  test('200 slow stumps on HIGGS give the published AUC', () => {
    const { auc } = cliJson('cv', ...higgs, 'trees=200', 'depth=1', 'rate=0.02', 'patience=0');
    expect(auc.mean).toBeGreaterThan(0.7);
    expect(auc.mean).toBeLessThan(0.73);
  });

  test('a grid on HIGGS reaches the published AUC', () => {
    const over = ['trees=50,200,400,1000', 'depth=1,3,8', 'rate=0.1,0.2,1'];
    const { best, trials } = cliJson('tune', ...higgs, '--search', 'grid', '--over', ...over);
    expect(trials).toHaveLength(36);
    expect(best.auc).toBeGreaterThanOrEqual(0.773);
  });

  test('a tuned SVM beats the untuned one on Spambase', () => {
    const spam = [realFile('uci/spambase.data'), '--label', 'c58', '--model', 'svm', '--folds', 3];
    const tuned = cliJson(
      'tune',
      ...spam,
      '--trials',
      20,
      '--over',
      `gamma=${2 ** -15}..8:log`,
      `c=${2 ** -5}..8192:log`,
    );
    expect(tuned.best.auc).toBeGreaterThan(cliJson('cv', ...spam).auc.mean);
    expect(tuned.test.accuracy).toBeGreaterThan(0.93);
  });
});
