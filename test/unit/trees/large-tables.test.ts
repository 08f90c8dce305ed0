// What the BDT does only with many events: it prefers even cuts, and draws events by their gradients.
import { mean, range } from 'd3-array';
import { expect, test } from 'vitest';
import { setThreads, threadCount } from '../../../src-main/kernels/threads.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { aucOf, fit, frameOf, toyFrame } from './toy.ts';

const unsampled = { rate: 0.1, subsample: 1, colsample: 1, patience: 0 };

/** The features are uniform from 0 to 1, and `marginOf` gives an event's true log-odds. */
function uniformFrame(events, features, seed, marginOf) {
  const random = randomStream(seed, 'uniform');
  const rows = range(events).map(() => range(features).map(random));
  return frameOf(
    range(features).map((feature) => rows.map((row) => row[feature])),
    rows.map((row) => Number(random() * (1 + Math.exp(-marginOf(row))) < 1)),
  );
}

test('even cuts find azimuths that matter only through their differences, over three seeds', () => {
  const cos = (turns) => Math.cos(2 * Math.PI * turns);
  const marginOf = (x) => 2 * x[6] - 1 + 0.6 * (cos(x[0] - x[1]) + cos(x[2] - x[3]) + cos(x[4] - x[5]));
  const fresh = uniformFrame(20_000, 16, 0, marginOf);
  const leads = [1, 2, 3].map((seed) => {
    const frame = uniformFrame(60_000, 16, seed, marginOf);
    const aucWith = (settings) =>
      aucOf(fit('bdt', frame, { ...unsampled, trees: 40, ...settings }).model, fresh);
    return aucWith({}) - aucWith({ evenness: 0, draws: 1 });
  });
  expect(mean(leads)).toBeGreaterThan(0.005);
});

test('a tail of one event in 2,000 is still cut off first, where it is all signal', () => {
  const frame = uniformFrame(200_000, 4, 1, (x) => (x[2] > 0.9995 ? 20 : 0));
  const [tree] = fit('bdt', frame, { ...unsampled, trees: 1 }).model.trees;
  expect(tree.feature[0]).toBe(2);
  expect(tree.threshold[0]).toBeCloseTo(0.9995, 3);
});

test('a lopsided cut is saved with its whole gain', () => {
  const frame = uniformFrame(40_000, 2, 1, (x) => (x[0] > 0.99 ? 20 : 0));
  const rootOf = (evenness) => fit('bdt', frame, { ...unsampled, trees: 1, evenness }).model.trees[0];
  expect(rootOf(2).gain[0]).toBe(rootOf(0).gain[0]);
});

const weighted = toyFrame(150_000, {
  weight: (random) => Math.exp(3 * random()) * (random() < 0.05 ? -1 : 1),
});

test('events drawn by their gradients gain what all of them would, on average', () => {
  const gains = (draws) =>
    fit('bdt', weighted, { ...unsampled, trees: 40, depth: 1, rate: 0.0001, draws }).model.trees.map(
      ({ gain }) => gain[0],
    );
  const [drawn, all] = [gains(0.4), gains(1)];
  expect(drawn).not.toEqual(all);
  expect(Math.abs(mean(drawn) / mean(all) - 1)).toBeLessThan(0.01);
});

test('drawing by the gradients costs under 0.0005 of AUC', () => {
  const fresh = toyFrame(50_000, { seed: 2 });
  const aucWith = (settings) =>
    aucOf(fit('bdt', weighted, { ...unsampled, trees: 60, ...settings }).model, fresh);
  expect(aucWith({})).toBeGreaterThan(aucWith({ draws: 1 }) - 0.0005);
});

test('a large table gives the same model on one thread and on three', ({ onTestFinished }) => {
  const before = threadCount();
  onTestFinished(() => setThreads(before));
  const [one, three] = [1, 3].map((threads) => {
    setThreads(threads);
    return fit('bdt', weighted, { trees: 8 }).model;
  });
  expect(three).toEqual(one);
});
