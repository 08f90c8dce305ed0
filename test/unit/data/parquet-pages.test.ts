import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../src-main/contract/errors.ts';
import { quoteText } from '../../../src-main/expressions/sql.ts';
import { varint } from '../../../src-main/io/parquet/thrift.ts';
import { readNumbers } from '../../support/parquet-numbers.ts';
import { tableReader } from '../../support/tables.ts';

const { database, folder, save } = await tableReader();
let files = 0;

async function parquet(select, options = 'FORMAT parquet') {
  const path = join(folder, `${files++}.parquet`);
  await database.run(`COPY (${select}) TO ${quoteText(path)} (${options})`);
  return path;
}

async function readByDuckDb(paths, names) {
  const numbers = names.map((name) => `CASE WHEN isfinite(${name}::DOUBLE) THEN ${name}::DOUBLE END`);
  const rows = await database.rows(
    `SELECT ${numbers} FROM read_parquet([${paths.map(quoteText)}], union_by_name = true)`,
  );
  return Object.fromEntries(names.map((name, index) => [name, rows.map((row) => row[index])]));
}

/** Each is made of a whole number `n`. */
const PLAIN = {
  flag: 'n % 3 = 0',
  tiny: '(n % 200 - 100)::TINYINT',
  short: '(n % 65536)::USMALLINT',
  whole: '(n - 1000)::INTEGER',
  long: '-n * 1234567890123',
  unsigned: '(18446744073709551615 - 4096 * n)::UBIGINT',
  single: "CASE WHEN n = 1 THEN 'nan' WHEN n = 2 THEN 'inf' ELSE sin(n) END::FLOAT",
  twice: '(n / 8)::DOUBLE',
};
const CONVERTED = { wide: '(4294967295 - n)::UINTEGER', money: '(n / 4)::DECIMAL(9, 2)' };
const names = Object.keys({ ...PLAIN, ...CONVERTED });

function events({ rows, distinct, gaps, run }) {
  const columns = Object.entries({ ...PLAIN, ...CONVERTED }).map(
    ([name, sql]) => `CASE WHEN hash(range // ${run}, '${name}') % 100 >= ${gaps} THEN ${sql} END AS ${name}`,
  );
  // The struct comes first, so that a field's number is not its chunk's.
  return `SELECT {a: 1, b: [2]} AS nested, ${columns}
    FROM (SELECT range, (hash(range // ${run}) % ${distinct})::BIGINT AS n FROM range(${rows}))`;
}

const shapes = fc.record({
  rows: fc.constantFrom(1, 9, 700, 5001),
  distinct: fc.constantFrom(1, 5, 300, 1e6),
  gaps: fc.constantFrom(0, 30, 100),
  run: fc.constantFrom(1, 40),
});

test.each(['uncompressed', 'snappy', 'zstd', 'lz4_raw', 'gzip'])(
  'columns of numbers in %s files are read as DuckDB reads them',
  (codec) =>
    fc.assert(
      fc.asyncProperty(fc.array(shapes, { minLength: 1, maxLength: 2 }), async (tables) => {
        const options = `COMPRESSION ${codec}, ROW_GROUP_SIZE 2048, PARQUET_VERSION V1`;
        const paths = await Promise.all(tables.map((shape) => parquet(events(shape), options)));
        const { values, unpacked } = await readNumbers(folder, paths, names);
        expect(values).toEqual(await readByDuckDb(paths, names));
        expect(unpacked).toBe(codec === 'gzip' ? 0 : Object.keys(PLAIN).length);
      }),
      { seed: codec.length, numRuns: 4 },
    ),
);

test('a column whose encoding the kernel does not know is left to DuckDB', async () => {
  const select = 'SELECT 7 * range AS deltas, sin(range) AS streams FROM range(3000)';
  const paths = [await parquet(select), await parquet(select, 'PARQUET_VERSION V2')];
  const values = await readByDuckDb(paths, ['deltas', 'streams']);
  expect(await readNumbers(folder, paths, ['deltas', 'streams'])).toEqual({ values, unpacked: 1 });
});

test('files may differ in the type of a column, or lack it', async () => {
  const selects = ['SELECT 0.5::FLOAT AS x', 'SELECT 1 AS y', 'SELECT 7::BIGINT AS x FROM range(2)'];
  const paths = [...(await Promise.all(selects.map((select) => parquet(select)))), save('x\n2.5\n')];
  expect(await readNumbers(folder, paths, ['x'])).toEqual({
    values: { x: [0.5, null, 7, 7, 2.5] },
    unpacked: 1,
  });
});

test('a damaged page is refused by the name of its file, or read as DuckDB reads it', async () => {
  const whole = readFileSync(await parquet('SELECT nullif(range % 7, 3) AS x FROM range(300)'));
  const footer = whole.length - 8 - whole.readUInt32LE(whole.length - 8);
  let refused = 0;
  for (let at = 5; at < footer; at += 11) {
    const path = save(Buffer.from(whole).fill(255, at, at + 2), `damaged-${at}.parquet`);
    const read = await readNumbers(folder, [path], ['x']).catch((error) => error);
    if (read instanceof InputError) {
      expect(read.message).toContain(path);
      refused++;
    } else expect(read.values, `at ${at}: ${read.message}`).toEqual(await readByDuckDb([path], ['x']));
  }
  expect(refused).toBeGreaterThan(3);
});

test('a footer that gives a column a negative size is refused as the file opens', async () => {
  const path = await parquet('SELECT range AS x FROM range(5)', 'COMPRESSION uncompressed');
  const [[size]] = await database.rows(
    `SELECT total_compressed_size::INTEGER FROM parquet_metadata(${quoteText(path)})`,
  );
  const bytes = readFileSync(path);
  // Thrift marks a 64-bit field with 0x16, and keeps its sign in the lowest bit.
  bytes[bytes.lastIndexOf(Buffer.from(`\x16${varint(2 * size)}\x26`, 'latin1')) + 1] |= 1;
  await expect(readNumbers(folder, [save(bytes, 'negative.parquet')], ['x'])).rejects.toThrow(
    /outside the file/,
  );
});
