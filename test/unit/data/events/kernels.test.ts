// The loops over rows, each against a slow and obvious twin.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ARRAYS } from '../../../../src-main/io/arrays.ts';
import { pageIndexPath } from '../../../../src-main/io/parquet/parts.ts';
import { writePart } from '../../../../src-main/io/parquet/write.ts';
import * as loops from '../../../../src-main/kernels/events.ts';
import {
  asFeature,
  readDoubles,
  readFeature,
  readWholeFeature,
} from '../../../../src-main/kernels/stored.ts';
import { setThreads } from '../../../../src-main/kernels/threads.ts';
import { mixHash, randomStream } from '../../../../src-main/numerics/random.ts';
import { allRows } from '../../../../src-main/numerics/rows.ts';
import { scratchFolder } from '../../../support/scratch.ts';

const folder = scratchFolder();
const check = (property, numRuns = 12) => fc.assert(property, { seed: 1, numRuns });
const [seeds, lengths] = [fc.nat(), fc.constantFrom(0, 1, 7, 1000, 16_384, 70_001)];
const filled = (Kind, length, valueAt) => new Kind(length).map((_, row) => valueAt(row));
const firstDifference = (a, b) =>
  a.length === b.length ? a.findIndex((value, at) => !Object.is(value, b[at])) : a.length;

test.each(Object.keys(ARRAYS))('a stored %s column is read as a feature, whole or at some rows', (type) =>
  check(
    fc.asyncProperty(
      seeds,
      fc.array(lengths, { minLength: 1, maxLength: 3 }),
      fc.constantFrom(0, 0.3, 1),
      async (seed, sizes, gaps) => {
        const random = randomStream(seed);
        const isFloat = type.startsWith('float');
        const draw = () => {
          const whole = random() < 0.1 ? 999 : Math.floor(1e9 * random());
          if (!isFloat) return type === 'bool' ? whole % 2 : type === 'int32' ? whole : BigInt(whole);
          return random() < gaps ? NaN : random() < 0.01 ? -1e300 : whole === 999 ? whole : -whole / 7;
        };
        const columns = sizes.map((rows) => ({
          values: filled(ARRAYS[type], rows, draw),
          valid: isFloat ? undefined : filled(Uint8Array, rows, () => +(random() >= gaps)),
        }));
        const sentinels = type === 'bool' ? [] : [999];
        const featureOf = (value) =>
          Number(value) === 999 || !Number.isFinite(Math.fround(Number(value)))
            ? NaN
            : Math.fround(Number(value));
        const expected = columns.flatMap(({ values, valid }) =>
          Array.from(values, (value, row) => (valid?.[row] === 0 ? NaN : featureOf(value))),
        );

        const batches = columns.map((column) => ({ rows: column.values.length, columns: [column, column] }));
        const { part } = await writePart(
          folder,
          ['a', 'b'].map((name) => ({ name, type, list: false })),
          batches,
        );
        const extent = {
          path: part.path,
          sentinels,
          ...JSON.parse(readFileSync(pageIndexPath(part.path), 'utf8'))[1],
        };
        const twice = [...expected, ...expected];
        expect(
          firstDifference(await readWholeFeature([extent, extent], new Float32Array(twice.length)), twice),
        ).toBe(-1);
        const rows = allRows(twice.length).filter(() => random() < 0.2);
        expect(
          firstDifference(
            readFeature([extent, extent], rows),
            Array.from(rows, (row) => twice[row]),
          ),
        ).toBe(-1);
        const [{ values }] = columns;
        expect(firstDifference(asFeature(values, type, sentinels), Array.from(values, featureOf))).toBe(-1);
      },
    ),
    8,
  ),
);

test('doubles keep their digits, and are summarised without the gaps', async () => {
  const values = Float64Array.of(0.1, NaN, 1e300, -999, Infinity, 7);
  const { part } = await writePart(
    folder,
    [{ name: 'a', type: 'float64', list: false }],
    [{ rows: 6, columns: [{ values }] }],
  );
  const [place] = JSON.parse(readFileSync(pageIndexPath(part.path), 'utf8'));
  const read = await readDoubles(
    [{ path: part.path, sentinels: [], ...place }],
    allRows(5),
    new Float64Array(5),
  );
  expect([...read]).toEqual([0.1, NaN, 1e300, -999, NaN]);
  expect([...loops.summarise(read, Float64Array.of(-999))]).toEqual([3, 1e300, -999, 1e300, 1]);
});

test('a working file that has gone, or a row past the end, is an error', async () => {
  const extents = [{ path: `${folder}/gone`, type: 'float32', sentinels: [], pages: [0, 5, 5] }];
  await expect(readWholeFeature(extents, new Float32Array(5))).rejects.toThrow(/gone or cut short/);
  expect(() => readFeature(extents, Uint32Array.of(5))).toThrow(/rows in range/);
});

test('the extremes are those of the sorted values', () =>
  check(
    fc.asyncProperty(
      seeds,
      lengths,
      fc.constantFrom(1, 2, 50, 1e7),
      fc.constantFrom(1, 0.25),
      async (seed, length, levels, unit) => {
        const random = randomStream(seed);
        const draw = () =>
          random() < 0.1
            ? NaN
            : levels > 2 && random() < 0.01
              ? -999
              : Math.round(levels * (random() - 0.5)) * unit;
        const values = filled(Float32Array, length, draw);
        const count = (holds) => values.filter(holds).length;
        const distinct = [...new Set(values.filter(Number.isFinite))].sort((a, b) => a - b);
        const end = ([value, next], none) => [value ?? none, count((other) => other === value), next ?? none];
        expect([...(await loops.findExtremes([values]))]).toEqual([
          ...end(distinct, Infinity),
          ...end(distinct.reverse(), -Infinity),
          ...[Number.isNaN, (value) => Math.floor(value) < value, (value) => value === -999].map(count),
        ]);
      },
    ),
    30,
  ));

test('twins are the rows whose value occurs again', () =>
  check(
    fc.asyncProperty(seeds, lengths, fc.constantFrom(3, 1e5), async (seed, length, levels) => {
      const random = randomStream(seed);
      const values = filled(Float32Array, length, () => Math.round(levels * (random() - 0.5)));
      const rows = allRows(length).filter(() => random() < 0.8);
      const same = new Map();
      for (const row of rows)
        same.set(values[row], [same.get(values[row])?.[0] ?? row, same.has(values[row])]);
      const expected = rows.filter((row) => same.get(values[row])[1]);

      const [hashes, firsts] = [new BigUint64Array(rows.length), new Uint32Array(rows.length)];
      await loops.mixValues(values, rows, hashes);
      const kept = await loops.keepTwins(rows, hashes, firsts);
      expect(firstDifference(rows.subarray(0, kept), expected)).toBe(-1);
      expect(
        firstDifference(
          firsts.subarray(0, kept),
          expected.map((row) => same.get(values[row])[0]),
        ),
      ).toBe(-1);
    }),
  ));

test('keys and the split are the documented hashes', async () => {
  const ids = BigInt64Array.of(7n, -(2n ** 63n), (5n << 32n) + 9n);
  const [keys, hasId, test] = [new Uint32Array(3), new Uint8Array(3), new Uint8Array(3)];
  await loops.mixIds(ids, keys, hasId);
  await loops.keyByEntry(42, undefined, hasId, keys);
  expect([...keys]).toEqual([mixHash(mixHash(0, 0), 7), mixHash(42, 1), mixHash(mixHash(0, 5), 9)]);
  const hashes = [...keys].map((key) => mixHash(3, key));
  await loops.markHeldOut(keys, 3, Math.max(...hashes), test);
  expect([...test]).toEqual(hashes.map((hash) => +(hash < Math.max(...hashes))));
});

const filters = fc.record(
  { labelled: fc.boolean(), unlabelled: fc.boolean(), label: fc.nat(2), test: fc.boolean() },
  { requiredKeys: [] },
);

test('lists, tallies and histograms agree with plain loops, on any number of threads', () =>
  check(
    fc.asyncProperty(
      seeds,
      lengths,
      fc.integer({ min: 1, max: 5 }),
      filters,
      async (seed, length, classCount, filter) => {
        const random = randomStream(seed);
        const below = (Kind, limit) => filled(Kind, length, () => Math.floor(limit * random()));
        const kinds = loops.rowKinds(classCount);
        const groups = below(Uint8Array, kinds.length);
        const states = {
          classCount,
          labels: groups.map((group) => kinds[group].label),
          statuses: groups.map((group) => kinds[group].status),
          test: below(Uint8Array, 2),
          reach: below(Uint32Array, 3),
          steps: 2,
        };
        const { labels, statuses, test, reach } = states;
        const weights = filled(Float64Array, length, () => random() - 0.2);
        const values = filled(Float32Array, length, () => (random() < 0.1 ? NaN : 7 * random() - 1));
        const sumsOf = (rows, cells, cellOf) => {
          const sums = new Float64Array(3 * cells);
          for (const row of rows)
            for (const power of [0, 1, 2]) sums[3 * cellOf(row) + power] += weights[row] ** power;
          return [...sums].map((sum) => expect.closeTo(sum, 8));
        };
        const rows = allRows(length).filter(
          (row) =>
            reach[row] === 2 &&
            [filter.labelled, filter.unlabelled, false][statuses[row]] &&
            labels[row] === (filter.label ?? labels[row]) &&
            test[row] === Number(filter.test ?? test[row]),
        );
        const binOf = (value) => (Number.isNaN(value) ? 5 : Math.min(4, Math.max(0, Math.floor(value))));
        const results = [];
        for (const threads of [1, 3]) {
          setThreads(threads);
          expect(firstDifference(await loops.listRows(states, filter), rows)).toBe(-1);
          const filledBins = await loops.fillHistogram(
            [values],
            [{ low: 0, high: 5, bins: 5 }],
            rows,
            weights,
            states,
          );
          results.push([[...(await loops.tallyRows(states, weights))], [...filledBins]]);
        }
        expect(results[1]).toEqual(results[0]);
        expect(results[0]).toEqual([
          sumsOf(allRows(length), 6 * kinds.length, (row) => 6 * groups[row] + 2 * reach[row] + test[row]),
          sumsOf(rows, 6 * kinds.length, (row) => 6 * groups[row] + binOf(values[row])),
        ]);
      },
    ),
  ));
