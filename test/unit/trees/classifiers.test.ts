import { deviation, mean, range, sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { treesSchema } from '../../../src-main/contract/model/trees.ts';
import { binnedColumns } from '../../../src-main/frames/binned.ts';
import { selectColumns } from '../../../src-main/frames/frame.ts';
import { balancedSet } from '../../../src-main/learners/balance.ts';
import { forestImportances } from '../../../src-main/learners/trees/forest.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { aucOf, fit, frameOf, toyFrame, treeMargins } from './toy.ts';
import { slowSums } from './twin.ts';

const leavesOf = ({ feature }) => range(feature.length).filter((node) => feature[node] < 0);

describe.each(['bdt', 'adaboost', 'forest', 'tree'])('%s', (learner) => {
  test.each([
    ['two events', frameOf([[0, 1]], [0, 1])],
    [
      'constant and empty columns',
      frameOf(
        [range(60).fill(3), range(60).fill(NaN)],
        range(60).map((row) => row % 2),
      ),
    ],
    [
      'infinities that separate perfectly',
      frameOf(
        [range(60).map((row) => (row % 2 ? Infinity : -Infinity))],
        range(60).map((row) => row % 2),
      ),
    ],
    ['weights spanning 10^40', toyFrame(200, { weight: (random) => 10 ** (40 * random() - 20) })],
  ])('gives a model that can be saved, and finite margins, for %s', (_, frame) => {
    const { model } = fit(learner, frame);
    expect(treesSchema.parse(JSON.parse(JSON.stringify(model)))).toEqual(model);
    expect(treeMargins(model, frame).every(Number.isFinite)).toBe(true);
  });

  test('says so if it cannot use the sign of a weight', () => {
    const frame = toyFrame(300, { weight: (random) => (random() < 0.1 ? -1 : 1) });
    expect(fit(learner, frame).notes).toEqual(
      learner === 'bdt' ? [] : [expect.stringContaining('absolute values')],
    );
    expect(fit(learner, toyFrame(300)).notes).toEqual([]);
  });
});

describe('AdaBoost', () => {
  const frame = toyFrame(500, { weight: (random) => 0.5 + random() });
  const signs = Array.from(frame.labels, (label) => 2 * label - 1);

  /** Calls `check` with each tree, its value for each event, and the weights that the textbook would give it. */
  function replay(settings, check) {
    let { weights } = balancedSet(frame, allRows(500));
    for (const tree of fit('adaboost', frame, { trees: 10, depth: 2, rate: 0.5, ...settings }).model.trees) {
      const values = slowSums({ intercept: 0, trees: [tree] }, frame);
      check(values, weights);
      weights = weights.map((weight, row) => weight * Math.exp((-signs[row] * values[row]) / 2));
    }
  }

  test("a discrete tree's vote comes from the weighted share that it misclassifies", () => {
    replay({ variant: 'discrete' }, (values, weights) => {
      const error = sum(weights, (weight, row) => weight * (values[row] * signs[row] < 0)) / sum(weights);
      for (const value of new Set(values))
        expect(Math.abs(value)).toBeCloseTo(0.5 * Math.log((1 - error) / error), 4);
    });
  });

  test('a real leaf gives the log-odds of its boosted weights', () => {
    replay({ variant: 'real' }, (values, weights) => {
      for (const value of new Set(values)) {
        const of = (sign) =>
          mean(weights) +
          sum(weights, (weight, row) => weight * (values[row] === value && signs[row] === sign));
        expect(value).toBeCloseTo(0.5 * Math.log(of(1) / of(-1)), 4);
      }
    });
  });
});

describe('the forest', () => {
  test('has an out-of-bag score close to that of fresh events, far below that of its own', () => {
    const frame = toyFrame(4000);
    const { model, outOfBag } = fit('forest', frame, { trees: 100 });
    expect(Math.abs(outOfBag.auc - aucOf(model, toyFrame(10_000, { seed: 2 })))).toBeLessThan(0.02);
    expect(outOfBag.accuracy).toBeCloseTo(0.72, 1);
    expect(aucOf(model, frame)).toBeGreaterThan(0.999);
  });

  test("leaves an event's candidates out of the bag together", () => {
    const values = toyFrame(600).columns[4].values();
    const keys = allRows(3000).map((row) => row / 5);
    const frame = frameOf(
      [Array.from(keys, (key) => values[key])],
      keys.map((key) => key % 2),
      { keys },
    );
    expect(Math.abs(fit('forest', frame, { trees: 50 }).outOfBag.auc - 0.5)).toBeLessThan(0.08);
  });

  test('tries the square root of the features, or the share that is set', () => {
    const frame = toyFrame(2000, { features: 16 });
    const shareOnBest = (colsample) =>
      mean(
        fit('forest', frame, { colsample, depth: 1, trees: 600 }).model.trees,
        ({ feature }) => +(feature[0] === 0),
      );
    expect(shareOnBest(0)).toBeCloseTo(0.25, 1);
    expect(shareOnBest(0.75)).toBeCloseTo(0.75, 1);
  });

  test('refuses at once to grow more than can be saved', () => {
    expect(() => fit('forest', toyFrame(2000), { trees: 100_000 })).toThrow('too large to save');
  });

  const importances = (frame, trees) =>
    forestImportances(balancedSet(frame, allRows(frame.rowCount)), binnedColumns(frame), { trees, seed: 1 });

  test('loses half its accuracy when the only feature that matters is shuffled', () => {
    const { labels, columns } = toyFrame(1000);
    const [losses] = importances(frameOf([labels], labels), 100);
    expect(mean(losses)).toBeCloseTo(0.5, 1);
    expect(deviation(losses)).toBeGreaterThan(0.005);
    const [, noise] = importances(frameOf([labels, columns[4].values()], labels), 100);
    expect(Math.abs(mean(noise))).toBeLessThan(0.02);
  });

  test('ranks features by their strength, and favours no copy for coming first', () => {
    const [first, second, third, , noise, copy] = importances(
      selectColumns(toyFrame(3000), [0, 1, 2, 3, 4, 0]),
      300,
    ).map((losses) => mean(losses));
    expect(first / copy).toBeCloseTo(1, 0.7);
    expect([first, second, third, noise]).toEqual([first, second, third, noise].sort((a, b) => b - a));
    expect(Math.abs(noise)).toBeLessThan(0.003);
  });
});

describe('the single tree', () => {
  const frame = toyFrame(1000);
  const treeWith = (settings) => fit('tree', frame, settings).model.trees[0];
  const impurities = {
    gini: (p) => 2 * p * (1 - p),
    entropy: (p) => -sum([p, 1 - p], (share) => share * Math.log2(share)),
  };
  const impurityAt = ({ signal, background }, node, criterion = 'gini') =>
    ((signal[node] + background[node]) / 1000) *
    impurities[criterion](signal[node] / (signal[node] + background[node]));
  const decreaseAt = (tree, node, criterion?) =>
    impurityAt(tree, node, criterion) -
    sum([0, 1], (side) => impurityAt(tree, tree.low[node] + side, criterion));

  test.each(['gini', 'entropy'])(
    'stops where a split lowers the mean %s by less than the gain',
    (criterion) => {
      const decrease = decreaseAt(treeWith({ criterion }), 0, criterion);
      expect(treeWith({ criterion, gain: 0.999 * decrease }).feature).toHaveLength(3);
      expect(treeWith({ criterion, gain: 1.001 * decrease }).feature).toHaveLength(1);
    },
  );

  test('makes its best splits first, up to the number of nodes', () => {
    const full = treeWith({});
    const better = decreaseAt(full, 1) > decreaseAt(full, 2) ? 1 : 2;
    const tree = treeWith({ nodes: 6 });
    expect(leavesOf(tree)).toEqual([3 - better, 3, 4]);
    expect(tree.threshold[better]).toBe(full.threshold[better]);
  });

  test.each([0.001, 0.003, 0.02])('is pruned at %d to the cheapest of all its subtrees', (prune) => {
    const full = treeWith({ depth: 4 });
    const everyCost = (node) => [
      impurityAt(full, node) + prune,
      ...(full.feature[node] < 0
        ? []
        : everyCost(full.low[node]).flatMap((low) =>
            everyCost(full.low[node] + 1).map((high) => low + high),
          )),
    ];
    const pruned = treeWith({ depth: 4, prune });
    expect(sum(leavesOf(pruned), (node) => impurityAt(pruned, node) + prune)).toBeCloseTo(
      Math.min(...everyCost(0)),
      6,
    );
    expect(pruned.feature.length).toBeLessThan(full.feature.length);
  });

  test('scores a leaf by its signed weights', () => {
    const weights = Float64Array.of(1, 1, 1, -1, 1, 1, 1, 1, 1, 1);
    const frame = frameOf([[0, 0, 0, 0, 0, 0, 1, 1, 1, 1]], [1, 1, 1, 1, 0, 0, 1, 1, 0, 0], { weights });
    const { model } = fit('tree', frame, { leaf: 1 });
    expect(model.trees[0].signal).toEqual([4, 2, 2]);
    expect([...treeMargins(model, frame)]).toEqual(new Array(10).fill(0));
  });
});
