// What the BDT does only with many events: it prefers even cuts and interactions, draws events by their gradients, and keeps to the leading features.
import { greatest, mean, range, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { binnedColumns } from '../../../src-main/frames/binned.ts';
import { memoryColumn } from '../../../src-main/frames/frame.ts';
import { setThreads, threadCount } from '../../../src-main/kernels/threads.ts';
import { treeKernels } from '../../../src-main/kernels/trees.ts';
import { withTreeFit } from '../../../src-main/learners/trees/growing.ts';
import { getOrInsert } from '../../../src-main/numerics/memo.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { allRows, joined } from '../../../src-main/numerics/rows.ts';
import { aucOf, fit, frameOf, toyFrame } from './toy.ts';
import { goesLeft } from './twin.ts';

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

test('even cuts, and then interactions, find azimuths that matter only through their differences', () => {
  const cos = (turns) => Math.cos(2 * Math.PI * turns);
  const marginOf = (x) => 2 * x[6] - 1 + 0.6 * (cos(x[0] - x[1]) + cos(x[2] - x[3]) + cos(x[4] - x[5]));
  const fresh = uniformFrame(20_000, 16, 0, marginOf);
  const frames = [1, 2, 3].map((seed) => uniformFrame(60_000, 16, seed, marginOf));
  const [greedy, even, both] = [{ evenness: 0, interactions: 0 }, { interactions: 0 }, {}].map((settings) =>
    mean(frames, (frame) => aucOf(fit('bdt', frame, { ...unsampled, trees: 40, ...settings }).model, fresh)),
  );
  expect(even - greedy).toBeGreaterThan(0.005);
  expect(both - even).toBeGreaterThan(0.002);
});

test('favouring interactions costs under 0.0005 of AUC where there are none', () => {
  const marginOf = (x) => sum(x, (value, feature) => (3 * Math.sin(6 * value + feature)) / (3 + feature));
  const [frame, fresh] = [1, 0].map((seed) => uniformFrame(60_000, 12, seed, marginOf));
  const aucWith = (settings) =>
    aucOf(fit('bdt', frame, { ...unsampled, trees: 100, ...settings }).model, fresh);
  expect(aucWith({})).toBeGreaterThan(aucWith({ interactions: 0 }) - 0.0005);
});

test.each([0, NaN])('interactions are not favoured where most features are mostly %d', (absent) => {
  const dense = uniformFrame(40_000, 9, 1, (x) => sum(x, (value) => (value > 0.8 ? 10 * (value - 0.9) : 0)));
  const treesWith = (sparse, settings) => {
    const columns = dense.columns.map((column, at) =>
      column.values().map((value) => (at < sparse && value < 0.8 ? absent : value)),
    );
    return fit('bdt', frameOf(columns, dense.labels), { ...unsampled, trees: 5, ...settings }).model.trees;
  };
  expect(treesWith(5, {})).toEqual(treesWith(5, { interactions: 0 }));
  expect(treesWith(2, {})).not.toEqual(treesWith(2, { interactions: 0 }));
});

test.each([1, 2, 3])(
  "each level but the last has the cuts that the manual's formula ranks first, with seed %i",
  (seed) => {
    const frame = toyFrame(12_000, { features: 4, missing: 0.1, seed });
    const [columns, rows] = [binnedColumns(frame, 12), allRows(frame.rowCount)];
    const gradients = Float32Array.from(frame.labels, (label) => 0.5 - label);
    const limits = { criterion: 'newton', depth: 4, featuresPerSplit: 4, interactions: 1 };
    const tree = withTreeFit({ frame, rows, weights: frame.weights }, columns, limits, (treeFit) =>
      treeKernels.growOnGradients(
        treeFit,
        gradients,
        gradients.map(() => 1),
        1,
        rows.slice(),
      ),
    );
    const cuts = columns.flatMap(({ edges }, feature) =>
      range(2 * edges.length).map((at) => ({
        feature,
        binThreshold: 1 + (at >> 1),
        missingGoesLeft: at % 2,
      })),
    );
    const side = (events, cut, left) =>
      events.filter((row) => goesLeft(cut, columns[cut.feature].bins[row]) === left);
    const stepOf = (events, cut) => {
      const left = side(events, cut, true);
      const [share, sumOf] = [left.length / events.length, (some) => sum(some, (row) => gradients[row])];
      return { excess: sumOf(left) - share * sumOf(events), variance: share * (events.length - left.length) };
    };
    const gainOf = (...steps) =>
      sum(steps, (step) => step.excess) ** 2 / sum(steps, (step) => step.variance) || 0;

    let [level, notGreedy] = [[{ node: 0, events: rows }], 0];
    for (let depth = 0; depth < limits.depth; depth++) {
      const allEvents = level.map(({ events }) => events);
      const bonuses = new Map();
      const bonusOf = (cut) =>
        getOrInsert(bonuses, JSON.stringify(cut), () => {
          const steps = allEvents.map((events) => stepOf(events, cut));
          return depth % 3 && (sum(steps, (step) => gainOf(step)) - 2 * gainOf(...steps)) / rows.length;
        });
      level = level.flatMap(({ node, events }) => {
        const gain = (cut) => gainOf(stepOf(events, cut));
        const rank = (cut) => gain(cut) && Math.max(gain(cut) / 16, gain(cut) + events.length * bonusOf(cut));
        const hasMissing = columns.map(({ bins }) => events.some((row) => bins[row] === 0));
        const open = cuts.filter((cut) => cut.missingGoesLeft || hasMissing[cut.feature]);
        const [feature, binThreshold, missingGoesLeft] = [
          tree.feature,
          tree.binThreshold,
          tree.missingGoesLeft,
        ].map((of) => of[node]);
        const chosen = { feature, binThreshold, missingGoesLeft };
        expect(rank(chosen) / rank(greatest(open, rank))).toBeGreaterThan(0.999);
        notGreedy += gain(chosen) < 0.999 * gain(greatest(cuts, gain));
        return [true, false].map((left, at) => ({
          node: tree.left[node] + at,
          events: side(events, chosen, left),
        }));
      });
    }
    expect(notGreedy).toBeGreaterThan(0);
  },
);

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

/** Grows stumps on 200 features, each for gradients that one of `useful` explains. Gives the features that they cut on. */
function focusedStumps(useful, focus) {
  const frame = uniformFrame(3000, 200, 1, () => 0);
  const [columns, rows] = [binnedColumns(frame, 16), allRows(frame.rowCount)];
  const limits = { criterion: 'newton', depth: 1, featuresPerSplit: 200, focus };
  const hessians = new Float32Array(rows.length).fill(1);
  return withTreeFit({ frame, rows, weights: frame.weights }, columns, limits, (treeFit) =>
    useful.map((feature, round) => {
      const gradients = frame.columns[feature].values().map((value) => (value > 0.5 ? 1 : -1));
      return treeKernels.growOnGradients(treeFit, gradients, hessians, round, rows.slice()).feature[0];
    }),
  );
}

test('every tree tries the leading features, wherever they stand in the table', () => {
  const useful = range(60).map((round) => [199, 3, 150, 77][round % 4]);
  expect(focusedStumps(useful, 32)).toEqual(useful);
});

test('a feature that only matters later is at first tried in turn, and then joins the leaders', () => {
  const useful = range(130).map((round) => (round < 33 ? 5 : 160));
  const found = focusedStumps(useful, 32).map((feature, round) => feature === useful[round]);
  expect(found.slice(33, 45)).toContain(false);
  expect(found.slice(64)).not.toContain(false);
  expect(focusedStumps(useful, 0)).toEqual(useful);
});

test('where the other features gain as much as the leaders, trees go back to trying all', () => {
  const useful = range(200).map((round) => (37 * round) % 200);
  const found = focusedStumps(useful, 32).map((feature, round) => feature === useful[round]);
  expect(mean(found.slice(20), Number)).toBeGreaterThan(0.95);
});

test('a large, wide table loses under 0.0005 of AUC by its focus, and gives one model on any threads', ({
  onTestFinished,
}) => {
  const before = threadCount();
  onTestFinished(() => setThreads(before));
  const widened = (frame) => {
    const noise = frame.columns[4].values();
    const turned = (by) =>
      memoryColumn(`n${by}`, joined(Float32Array, [noise.subarray(by), noise.subarray(0, by)]));
    return { ...frame, columns: [...range(1, 130).map(turned), ...frame.columns] };
  };
  const [frame, fresh] = [weighted, toyFrame(50_000, { seed: 2 })].map(widened);
  const modelWith = (threads, settings) => {
    setThreads(threads);
    return fit('bdt', frame, { ...unsampled, trees: 20, ...settings }).model;
  };
  const [focused, plain] = [modelWith(1, {}), modelWith(2, { focus: 0 })];
  expect(focused).not.toEqual(plain);
  expect(modelWith(3, {})).toEqual(focused);
  expect(aucOf(focused, fresh)).toBeGreaterThan(aucOf(plain, fresh) - 0.0005);
});
