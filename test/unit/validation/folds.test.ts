import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assignFolds, splitFolds } from '../../../src-main/frames/folds.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { thinRows } from '../../../src-main/frames/sampling.ts';

const groupsOf = (rows) => ({
  keys: Uint32Array.from(rows, ([key], index) => key ?? index),
  labels: Uint8Array.from(rows, ([, label]) => label),
  samples: Uint16Array.from(rows, ([, , sample]) => sample),
});
const rowsWith = (key) =>
  fc.array(fc.tuple(key, fc.nat(1), fc.nat(2)), { minLength: 1, maxLength: 200, size: 'max' });
const foldCount = fc.integer({ min: 2, max: 7 });

test("each row is held out once, and an event's candidates together", () => {
  fc.assert(
    fc.property(rowsWith(fc.nat(30)), foldCount, fc.nat(), (rows, count, seed) => {
      const groups = groupsOf(rows);
      const folds = splitFolds(groups, allRows(rows.length), count, seed);
      expect(folds.flatMap(({ heldOut }) => [...heldOut]).sort((a, b) => a - b)).toEqual([
        ...allRows(rows.length),
      ]);
      for (const { train, heldOut } of folds) {
        const trained = new Set([...train].map((row) => groups.keys[row]));
        expect([...heldOut].filter((row) => trained.has(groups.keys[row]))).toEqual([]);
      }
    }),
  );
});

test('each class of each sample is dealt evenly', () => {
  fc.assert(
    fc.property(rowsWith(fc.constant(null)), foldCount, fc.nat(), (rows, count, seed) => {
      const folds = assignFolds(groupsOf(rows), allRows(rows.length), count, seed);
      const sizes = Array.from({ length: 6 }, () => Array(count).fill(0));
      rows.forEach(([, label, sample], row) => sizes[2 * sample + label][folds[row]]++);
      for (const stratum of sizes) expect(Math.max(...stratum) - Math.min(...stratum)).toBeLessThanOrEqual(1);
    }),
  );
});

test('thinning keeps both classes of alternating rows', () => {
  const kept = thinRows(allRows(10_000), 1000);
  expect(new Set(kept).size).toBe(1000);
  expect(Math.abs(kept.filter((row) => row % 2).length - 500)).toBeLessThan(50);
});
