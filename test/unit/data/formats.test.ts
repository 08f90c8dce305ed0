import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src-main/contract/errors.ts';
import { quoteText } from '../../../src-main/expressions/sql.ts';
import { checkExpansion } from '../../../src-main/io/limits.ts';
import { writeParquet } from '../../../src-main/io/parquet/write.ts';
import { npy, styledWorkbook, workbook, zip } from '../../support/archives.ts';
import { tableReader } from '../../support/tables.ts';

const { catalogue, folder, database, read, readAll, save } = await tableReader();

async function parquet(select, name) {
  await database.run(`COPY (${select}) TO ${quoteText(join(folder, name))} (FORMAT parquet)`);
  return join(folder, name);
}

describe('Parquet', () => {
  test('is read in place, with its types widened and NaN missing', async () => {
    const table = await read(
      await parquet(
        `SELECT 1::TINYINT a, 4000000000::UINTEGER b, 1.25::DECIMAL(4, 2) c, 'nan'::FLOAT d, ['nan'::DOUBLE, 2] e,
           NULL::INTEGER[] f, {x: 1, y: [2, 3]} g, [{pt: 1.5::FLOAT}, {pt: 2.5::FLOAT}] jets, [[[1]]] h, [[1, 2], NULL, [3]] j,
           [{hits: [{e: 1.5}]}, {hits: []}] k,
           DATE '2020-01-01' i, 7 file_row_number`,
        'x[1].parquet',
      ),
    );
    expect(table.values).toEqual({
      a: [1],
      b: [4000000000n],
      c: [1.25],
      d: [null],
      e: [[null, 2]],
      f: [[]],
      'g.x': [1],
      'g.y': [[2, 3]],
      'jets.pt': [[1.5, 2.5]],
      j: [[1, 2, 3]],
      'j.sizes': [[2, 0, 1]],
      'k.hits.e': [[1.5]],
      'k.hits.e.sizes': [[1, 0]],
      file_row_number: [7],
    });
    expect(table.unreadable).toEqual([
      { name: 'h', reason: 'it holds lists three deep' },
      { name: 'i', reason: 'it holds values of type DATE' },
    ]);
  });

  const kinds = {
    bool: [Uint8Array, fc.boolean()],
    int32: [Int32Array, fc.integer()],
    int64: [BigInt64Array, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)],
    uint64: [BigUint64Array, fc.bigInt(0n, 2n ** 64n - 1n)],
    float32: [Float32Array, fc.float({ noNaN: true })],
    float64: [Float64Array, fc.double({ noNaN: true })],
    text: [Array, fc.string({ unit: 'grapheme' })],
  };

  function batchColumn(type, rows, list) {
    const flat = list ? rows.flat() : rows;
    const absent = { text: null, float32: NaN, float64: NaN, int64: 0n, uint64: 0n }[type];
    let end = 0;
    return {
      values: kinds[type][0].from(flat, (value) => value ?? absent),
      valid: /int|bool/.test(type) ? Uint8Array.from(flat, (value) => value !== null) : undefined,
      offsets: list ? Uint32Array.from([[], ...rows], (row) => (end += row.length)) : undefined,
    };
  }

  test.each(Object.keys(kinds))('what we write of %s, DuckDB reads back', async (type) => {
    let files = 0;
    const value = fc.option(kinds[type][1]);
    const rows = fc.array(fc.tuple(value, fc.array(value)), { maxLength: 40 });
    const columns = [false, true].map((list) => ({ name: list ? 'PT' : 'pt', type, list }));
    await fc.assert(
      fc.asyncProperty(fc.array(rows, { maxLength: 3 }), async (batches) => {
        const path = join(folder, `${type}-${files++}.parquet`);
        const pick = (rows, index) => rows.map((row) => row[index]);
        await writeParquet(
          path,
          columns,
          batches.map((rows) => ({
            rows: rows.length,
            columns: columns.map(({ list }, index) => batchColumn(type, pick(rows, index), list)),
          })),
        );
        expect((await read(path)).values).toEqual({
          pt: pick(batches.flat(), 0),
          PT: pick(batches.flat(), 1),
        });
      }),
      { numRuns: 15 },
    );
  });
});

const sheet = [
  ['Run 7'],
  [],
  [null, 'pt', 'id', 'ok', 'kind'],
  [null, 1.234, 9007199254740993n, true, 'a\tb'],
  [null, '#DIV/0!', 2, false, null],
  [null, '2.5', 3, false, 'say "b"'],
];

describe('Excel', () => {
  test('each sheet of events is a table', async () => {
    const tables = await readAll(
      save(workbook({ Notes: [['Hello']], Signal: sheet, Empty: [], Other: [[1, 2]] })),
    );
    expect(tables.map(({ tree }) => tree)).toEqual(['Signal', 'Other']);
    expect(tables[0].values).toEqual({
      pt: [1.234, null, 2.5],
      id: [9007199254740993n, 2n, 3n],
      ok: [true, false, false],
      kind: ['a\tb', null, 'say "b"'],
    });
    expect(tables[0].unreadable).toEqual([{ name: 'Sheet Notes', reason: expect.stringMatching(/no rows/) }]);
  });

  test('shared and rich text, dates, formulas and prefixes', async () => {
    const table = await read(save(styledWorkbook()));
    expect(table.tree).toBe('Z → μμ & >');
    expect(table.values).toEqual({
      x: [1.5, 2],
      when: ['1904-01-02T12:00:00.000Z', '1905-01-01T00:00:00.000Z'],
      xy: ['η & φ!', 'a<b&amp;'],
    });
  });

  test('a stray word is named by its sheet and row', async () => {
    const path = save(workbook({ Sums: [[1, 2]], Events: [...sheet, [null, 'ca. 3', 4, true, 'c']] }));
    await expect(read(path)).rejects.toThrow(/:Events: line 7 has "ca. 3" in the column pt/);
  });
});

const matrix = npy("'<f4'", '(2, 2)', Float32Array.of(1, 2, 3, NaN));
const vector = (...values) => npy("'<i4'", `(${values.length},)`, Int32Array.from(values));

describe('NumPy', () => {
  test('archives that are opened together keep their own values', async () => {
    const paths = [0, 1, 2, 3].map((own) => save(zip({ 'y.npy': vector(own, own) })));
    await catalogue.expand(paths);
    for (const [own, path] of paths.entries()) expect((await read(path)).values).toEqual({ y: [own, own] });
  });

  test('vectors join the matrix of their length and name', async () => {
    const arrays = {
      X_train: matrix,
      X_test: matrix,
      y_train: vector(0, 1),
      y_test: vector(1, 1),
      bins: vector(1, 2, 3),
    };
    const tables = await readAll(
      save(zip(Object.fromEntries(Object.entries(arrays).map(([name, data]) => [`${name}.npy`, data])))),
    );
    expect(tables.map(({ tree, values }) => [tree, values])).toEqual([
      ['X_train', { c1: [1, 3], c2: [2, null], y_train: [0, 1] }],
      ['X_test', { c1: [1, 3], c2: [2, null], y_test: [1, 1] }],
    ]);
    expect(tables[0].unreadable.map(({ name }) => name)).toEqual(['bins']);
  });
});

describe('refusals name the file and the cause', () => {
  const stored = Buffer.from(zip({ 'x.npy': matrix }, 0));
  stored[stored.indexOf('NUMPY') + matrix.length - 4] ^= 1;

  test.each([
    ['pickled.npy', npy("'|O'", '(2,)', new Uint8Array(40)), /pickled/],
    ['images.npy', npy("'<f4'", '(2, 2, 2)', new Float32Array(8)), /shape is \(2, 2, 2\)/],
    ['complex.npy', npy("'<c8'", '(1,)', new Float32Array(2)), /complex numbers/],
    ['wide.npy', npy("'|u1'", '(1, 30000)', new Uint8Array(30000)), /30000 columns/],
    ['twice.npy', Buffer.concat([matrix, matrix]), /more data follow/],
    ['flipped.npz', stored, /damaged/],
    ['other.zip', zip({ 'a.csv': '1,2' }), /zip archive \(of a.csv\)/],
    ['frame.pkl', Buffer.from([0x80, 4, 0x95]), /pickle/],
    ['events.h5', Buffer.from('\x89HDF\r\n', 'latin1'), /HDF5/],
    ['page.root', '<!DOCTYPE html>', /web page/],
    ['noise.root', Buffer.from([1, 2, 200, 3]), /does not start as a .root file/],
    ['pointer.csv', 'version https://git-lfs.github.com/spec/v1\nsize 12\n', /git lfs pull/],
  ])('%s', async (name, content, cause) => {
    const error = await read(save(content, name)).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(name);
    expect(error.message).toMatch(cause);
  });

  test.each([
    ['parquet', async () => readFileSync(await parquet('FROM range(100)', 'whole.parquet'))],
    ['xlsx', () => workbook({ sheet })],
    ['npy', () => matrix],
    ['npz', () => zip({ 'x.npy': matrix })],
    ['csv.gz', () => gzipSync('x,y\n1,2\n3,4\n')],
  ])('a .%s file cut short anywhere', async (extension, make) => {
    const whole = await make();
    for (let length = 0; length < whole.length; length += Math.ceil(whole.length / 40)) {
      const error = await read(save(whole.subarray(0, length), `cut-${length}.${extension}`)).catch(
        (error) => error,
      );
      expect(error, `at ${length}`).toBeInstanceOf(InputError);
      expect(error.message).toContain(`cut-${length}`);
    }
  });

  test('a Parquet file damaged within', async () => {
    const whole = readFileSync(
      await parquet('SELECT range % 7, sin(range) FROM range(300)', 'sound.parquet'),
    );
    let refused = 0;
    for (let at = 5; at < whole.length - 20; at += 17) {
      const path = save(Buffer.from(whole).fill(0, at, at + 12), `zeroed-${at}.parquet`);
      // Parquet has no checksums by default, so zeros in place of values cannot be noticed.
      await read(path).catch((error) => {
        expect(error, error.message).toBeInstanceOf(InputError);
        expect(error.message).toContain(path);
        refused++;
      });
    }
    expect(refused).toBeGreaterThan(10);
  });

  test.skipIf(process.platform === 'win32' || process.getuid() === 0)(
    'a file that may not be read',
    async () => {
      const path = save('1,2\n');
      chmodSync(path, 0);
      await expect(read(path)).rejects.toThrow(/permission is denied/);
    },
  );

  test('only an archive that is both huge and improbably well packed', () => {
    expect(() => checkExpansion(1e3, 1e9)).not.toThrow();
    expect(() => checkExpansion(1e9, 1e11)).not.toThrow();
    expect(() => checkExpansion(2e6, 2e9)).toThrow(/^it unpacks/);
  });
});
