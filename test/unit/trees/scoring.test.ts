import fc from 'fast-check';
import { expect, test } from 'vitest';
import { treeSchema } from '../../../src-main/contract/model/trees.ts';
import { scoreOf } from '../../../src-main/statistics/scores.ts';
import { treeKernels } from '../../../src-main/kernels/trees.ts';
import { viewOfTree } from '../../../src-main/models/trees-view.ts';
import { stagedOutputs } from '../../../src-main/models/trees.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { fit, frameOf, toyFrame, treeMargins } from './toy.ts';
import { slowSums } from './twin.ts';

/** Its thresholds are values that the events have, so that the comparison is tested at equality. */
function randomTree(random, splits, columns) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const list = (make) => Array.from({ length: 2 * splits + 1 }, make);
  const tree = {
    feature: list(() => -1),
    threshold: list(() => 0),
    missingGoesLow: list(() => random() < 0.5),
    low: list(() => 0),
    value: list(random),
  };
  const leaves = [0];
  for (let low = 1; low < 2 * splits; low += 2) {
    const [node] = leaves.splice(Math.floor(random() * leaves.length), 1);
    tree.feature[node] = pick([0, 2]);
    tree.threshold[node] = pick(columns[tree.feature[node]].values()) || 0;
    tree.low[node] = low;
    leaves.push(low, low + 1);
  }
  return tree;
}

const stump = {
  feature: [0, -1, -1],
  threshold: [1, 0, 0],
  missingGoesLow: [false, true, true],
  low: [1, 0, 0],
  value: [0, 17.5, 18],
};

test('margins equal a plain walk, for small trees and for large ones with thousands of thresholds', () => {
  const frame = toyFrame(4500, { missing: 0.1 });
  const sizes = fc.array(fc.oneof(fc.nat(10), fc.nat(700)), { maxLength: 4 });
  fc.assert(
    fc.property(sizes, fc.nat(), (splits, seed) => {
      const random = randomStream(seed);
      const model = {
        kind: 'trees',
        intercept: 0.25,
        trees: splits.map((count) => randomTree(random, count, frame.columns)),
      };
      const expected = slowSums(model, frame);
      expect(treeMargins(model, frame).every((margin, row) => margin === expected[row])).toBe(true);
      expect([...treeMargins(model, frame, Uint32Array.of(3, 4400))]).toEqual([expected[3], expected[4400]]);
    }),
    { numRuns: 30 },
  );
});

test('a value one float32 step below a threshold goes low, and large margins stay distinct', () => {
  const frame = frameOf([[1 - 2 ** -24, 1, NaN, -Infinity, Infinity]], [0, 0, 0, 0, 0]);
  const model = { kind: 'trees', intercept: 0, trees: [stump] };
  expect([...treeMargins(model, frame)]).toEqual([17.5, 18, 18, 17.5, 18]);
  expect(treeMargins(model, frame, new Uint32Array())).toHaveLength(0);
});

test.each(['bdt', 'adaboost', 'forest'])(
  'the staged margins of %s are those of fits with fewer trees',
  (learner) => {
    const frame = toyFrame(500);
    const withTrees = (trees) =>
      fit(learner, frame, { trees, ...(learner === 'bdt' && { patience: 0 }) }).model;
    stagedOutputs(withTrees(20), frame, [1, 7, 20]).forEach(([margins], stage) => {
      const expected = treeMargins(withTrees([1, 7, 20][stage]), frame);
      expect(Math.max(...margins.map((margin, row) => Math.abs(margin - expected[row])))).toBeLessThan(1e-9);
    });
  },
);

test("a forest's sum is its score", () => {
  const frame = toyFrame(300);
  const { model } = fit('forest', frame, { trees: 5 });
  const sums = slowSums(model, frame);
  treeMargins(model, frame).forEach((margin, row) => expect(scoreOf(margin)).toBeCloseTo(sums[row], 12));
});

test.each([
  { value: [0, 1] },
  { gain: [1] },
  { feature: [-1, -1, -1] },
  { low: [0, 0, 0] },
  { low: [2, 0, 0] },
  { feature: [], threshold: [], missingGoesLow: [], low: [], value: [] },
  {
    feature: [0, 0, -1, -1],
    threshold: [0, 0, 0, 0],
    missingGoesLow: [true, true, true, true],
    low: [1, 2, 0, 0],
    value: [0, 0, 0, 0],
  },
])('a tree with %j is refused', (damage) => {
  expect(treeSchema.safeParse(stump).success).toBe(true);
  expect(treeSchema.safeParse({ ...stump, ...damage }).success).toBe(false);
});

test('the scoring kernel refuses nodes that point outside', () => {
  const score = (feature, low) => {
    const nodes = {
      feature: Int32Array.of(feature, -1, -1),
      left: Uint32Array.of(low, 0, 0),
      binThreshold: new Uint8Array(3),
      missingGoesLeft: new Uint8Array(3),
      value: new Float64Array(3),
    };
    treeKernels.addTrees(nodes, Uint32Array.of(0, 3), [new Uint8Array(1)], new Float64Array(1));
  };
  expect(() => score(1, 1)).toThrow('features in range');
  expect(() => score(-1, 1)).toThrow('a parent for each node');
  expect(() => score(0, 2)).toThrow('children after their parent');
});

test("a member's tree is shown with the names of its own inputs", () => {
  const member = {
    steps: [{ kind: 'impute', fill: [0], flagged: [0] }],
    predictor: { kind: 'trees', intercept: 0, trees: [stump] },
  };
  const linear = { predictor: { kind: 'linear' } };
  const members = [linear, member].map((classifier) => ({ weight: 1, inputs: [1], classifier }));
  expect(viewOfTree({ predictor: { kind: 'ensemble', members } }, ['a', 'b'], 5)).toMatchObject({
    count: 1,
    features: ['b (imputed)', 'b is missing (imputed)'],
    tree: stump,
  });
  expect(viewOfTree(linear, ['a'], 0)).toBeNull();
});
