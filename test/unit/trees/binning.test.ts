import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { binnedColumns } from '../../../src-main/frames/binned.ts';
import { memoryFrame, selectColumns } from '../../../src-main/frames/frame.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { frameOf, toyFrame } from './toy.ts';

const folder = scratchFolder();
const binned = (values, bins?, rest?) =>
  binnedColumns(
    frameOf(
      [values],
      values.map(() => 0),
      rest,
    ),
    bins,
  )[0];
const occupancy = ({ bins, edges }) =>
  bins.reduce((counts, bin) => (counts[bin]++, counts), new Array(edges.length + 2).fill(0));

test('a bin counts the edges at or below its value, and the edges are finite and rise', () => {
  const value = fc.oneof(fc.float(), fc.nat(5), fc.constantFrom(NaN, Infinity, -Infinity, -0));
  fc.assert(
    fc.property(
      fc.array(value, { minLength: 1, size: 'large' }),
      fc.integer({ min: 3, max: 256 }),
      (values, most) => {
        const { bins, edges } = binned(values, most);
        expect(edges.length + 2).toBeLessThanOrEqual(most);
        expect(edges.every((edge, index) => Number.isFinite(edge) && !(edge < edges[index - 1]))).toBe(true);
        const slow = values.map((x) => (Number.isNaN(x) ? 0 : 1 + edges.filter((edge) => edge <= x).length));
        expect([...bins]).toEqual(slow);
      },
    ),
  );
});

test('few values get a bin each, cut half way between them', () => {
  expect([...binned([0, 0, 0, 1, 4, 4]).edges]).toEqual([0.5, 2.5]);
  expect([...binned([1, 1 + 2 ** -23]).bins]).toEqual([1, 2]);
  expect(binned([7, 7]).edges).toHaveLength(0);
  expect(binned([NaN, NaN]).edges).toHaveLength(0);
});

test('the tails have bins of a few events, and the bulk is even', () => {
  const counts = occupancy(binnedColumns(toyFrame(30_000, { features: 1 }))[0]).slice(1);
  expect(counts).toHaveLength(255);
  expect(Math.max(counts[0], counts.at(-1))).toBeLessThan(8);
  expect(Math.max(...counts)).toBeLessThan((1.2 * 30_000) / 255);
});

test.each([-1, 500, 2000])('a spike at %d takes one bin and leaves the rest to other values', (spike) => {
  const values = Array.from({ length: 10_000 }, (_, row) => (row < 1000 ? row + 0.5 : spike));
  const counts = occupancy(binned(values));
  expect(counts).toContain(9000);
  expect(counts.length).toBeGreaterThan(250);
});

test('events without weight have no say in the edges', () => {
  const weights = Float64Array.of(1, 0, -1, 0);
  expect([...binned([1, 2, 3, NaN], 256, { weights }).edges]).toEqual([2]);
});

test('a view of some columns shares their bins', () => {
  const frame = toyFrame(100);
  expect(binnedColumns(selectColumns(frame, [2]))[0]).toBe(binnedColumns(frame)[2]);
});

test('bins cached on disk serve a new column without its values, unless the weights or bins differ', () => {
  const values = toyFrame(501).columns[0].values();
  const file = join(folder, 'x.f32');
  writeFileSync(file, values);
  let reads = 0;
  const load = (weights?) =>
    memoryFrame([{ name: 'x', file, values: () => (reads++, values) }], {
      labels: new Uint8Array(501),
      weights,
    });
  const first = binnedColumns(load());
  expect(binnedColumns(load())).toEqual(first);
  expect(reads).toBe(1);
  binnedColumns(load(), 16);
  binnedColumns(load(new Float64Array(501).fill(1, 100)));
  expect(reads).toBe(3);
  expect(readdirSync(folder).filter((name) => name.endsWith('.bins'))).toHaveLength(3);
});
