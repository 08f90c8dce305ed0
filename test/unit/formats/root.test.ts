import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rootReader } from '../../../src-main/io/root/index.ts';
import { ARRAYS } from '../../../src-main/io/arrays.ts';
import { writeRootFile } from '../../../src-main/io/root/write/index.ts';
import { plainNames } from '../../../src-main/io/names.ts';
import { readEntries } from '../../support/root-samples.ts';
import { scratchFolder } from '../../support/scratch.ts';

const path = join(scratchFolder(), 'written.root');

const values = {
  bool: fc.nat(1),
  int32: fc.integer(),
  int64: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  uint64: fc.bigInt(0n, 2n ** 64n - 1n),
  float32: fc.float(),
  float64: fc.double(),
  text: fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' }),
};

test.each(Object.keys(values))('%s survives a round trip, in any batches', (type) => {
  const list = fc.constantFrom(false, type !== 'text');
  const batchesOf = (list) =>
    fc.array(fc.array(list ? fc.array(values[type]) : values[type]), { maxLength: 4 });
  const cases = list.chain((list) => fc.tuple(fc.constant(list), batchesOf(list)));
  const property = fc.asyncProperty(cases, async ([list, entries]) => {
    const batches = entries.map((rows) => {
      const ends = () =>
        Uint32Array.from({ length: rows.length + 1 }, (_, i) => rows.slice(0, i).flat().length);
      const column = {
        values: (ARRAYS[type] ?? Array).from(rows.flat()),
        offsets: list ? ends() : undefined,
      };
      return { rows: rows.length, columns: [column] };
    });
    const columns = [{ name: 'x', type, list }];
    expect(await writeRootFile(path, [{ name: 'tree', columns, batches }])).toEqual([entries.flat().length]);
    expect((await rootReader.describe(path))[0].columns.at(-1)).toEqual(columns[0]);
    expect((await readEntries(path, 'tree', ['x'])).x).toEqual(entries.flat());
  });
  return fc.assert(property, { numRuns: 15 });
});

test('a long column is written and read back in pieces, in order', async () => {
  const rows = 5_000_000;
  const written = new Float64Array(rows).map((_, row) => row);
  const columns = [{ name: 'x', type: 'float64', list: false }];
  await writeRootFile(path, [{ name: 'tree', columns, batches: [{ rows, columns: [{ values: written }] }] }]);
  let [read, misplaced] = [0, 0];
  for await (const batch of rootReader.read({ path, tree: null }, ['x'])) {
    expect(batch.rows).toBeLessThan(rows);
    for (const value of batch.columns[0].values) misplaced += Number(value !== read++);
  }
  expect([read, misplaced]).toEqual([rows, 0]);
});

test('names are made plain and stay distinct', () => {
  expect(plainNames(['pt[0]', 'pt_0_', 'a/b', 'a;b', 'η.x', 'n', 'n'])).toEqual([
    'pt_0__',
    'pt_0_',
    'a_b',
    'a_b_',
    'η.x',
    'n',
    'n_',
  ]);
});

test('refuses what ROOT cannot hold', async () => {
  const write = (info, column) =>
    writeRootFile(path, [
      { name: 't', columns: [{ name: 'id', ...info }], batches: [{ rows: 1, columns: [column] }] },
    ]);
  await expect(
    write({ type: 'int32', list: false }, { values: Int32Array.of(0), valid: Uint8Array.of(0) }),
  ).rejects.toThrow(/"id" has missing values/);
  await expect(write({ type: 'text', list: true }, {})).rejects.toThrow(/"id" holds lists of text/);
});
