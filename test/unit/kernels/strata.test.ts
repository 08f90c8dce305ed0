import { expect, test } from 'vitest';
import { classCounts } from '../../../src-main/frames/classes.ts';
import { memoryFrame } from '../../../src-main/frames/frame.ts';
import { sampleSet } from '../../../src-main/frames/sampling.ts';
import { scaledWeights, stratumOf, stratumSums } from '../../../src-main/kernels/strata.ts';
import { balancedSet, withSignalWeights } from '../../../src-main/learners/balance.ts';
import { sampleScales } from '../../../src-main/metrics/cut-table.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { noisyValues, threeClasses } from '../../support/target-toys.ts';

const frame = memoryFrame([], {
  target: { kind: 'classes', count: 3 },
  samples: Uint16Array.of(0, 0, 0, 1, 1, 1),
  labels: Uint8Array.of(0, 1, 2, 0, 1, 2),
  weights: Float64Array.of(1, 2, 4, 8, 6, 32),
});

test('each of three classes of each sample is a stratum of its own', () => {
  const strata = stratumSums(frame, 2);
  expect(strata).toHaveLength(6);
  frame.weights.forEach((weight, row) => {
    const [sample, label] = [frame.samples[row], frame.labels[row]];
    expect(strata[stratumOf(frame, sample, label)]).toMatchObject({ sample, label, weight, rows: 1 });
  });
  const divisors = strata.map(({ weight }) => weight);
  expect([...scaledWeights(frame, divisors, 5)]).toEqual([5, 5, 5, 5, 5, 5]);
});

test("a third class is never taken for the next sample's", () => {
  expect([...withSignalWeights(frame, { signals: 'equal' }).weights]).toEqual([1, 4, 4, 8, 4, 32]);
  const rest = { ...frame, weights: Float64Array.of(0, 0, 4, 0, 0, 0) };
  expect(sampleScales([{ name: 'a' }, { name: 'b' }], frame, rest).scales).toEqual([1, 1, 2, 1, 1, 1]);
  expect(() => stratumSums({ ...frame, target: undefined }, 3)).toThrow('expected strata in range');
});

test.each([
  ['three classes', threeClasses, [30, 30, 30]],
  ['values', noisyValues, [90]],
])('a subsample of %s draws from every class', (_, toy, counts) => {
  const own = toy(600);
  const { rows } = sampleSet(balancedSet(own, allRows(600)), 90, 1);
  expect(classCounts(own, rows)).toEqual(counts);
});
