import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CancelledError } from '../../../src-main/contract/errors.ts';
import { quoteText } from '../../../src-main/expressions/sql.ts';
import { tableReader } from '../../support/tables.ts';

const { database } = await tableReader();
const ENDLESS = 'SELECT sum(sin(range)) FROM range(1000000000000)';

async function collect(chunks) {
  const all = [];
  for await (const chunk of chunks) all.push(chunk);
  return all;
}

test('any text is quoted as itself', () =>
  fc.assert(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'\'"\\\0\n;-é') }), async (text) => {
      expect(await database.rows(`SELECT ${quoteText(text)}`)).toEqual([[text]]);
    }),
  ));

test('chunks hold whole vectors, with what is missing marked', async () => {
  const [{ rows, columns }] = await collect(
    database.chunks(
      `SELECT a::FLOAT, a::BIGINT, a::VARCHAR, b FROM (VALUES (1, [1, NULL]), (NULL, NULL), (3, [5])) t(a, b)`,
    ),
  );
  expect(rows).toBe(3);
  expect(columns[0]).toEqual({ values: Float32Array.of(1, NaN, 3) });
  expect([columns[1].values[2], columns[1].valid]).toEqual([3n, Uint8Array.of(1, 0, 1)]);
  expect(columns[2]).toEqual({ values: ['1', null, '3'] });
  expect(columns[3]).toMatchObject({ offsets: Uint32Array.of(0, 2, 2, 3), valid: Uint8Array.of(1, 0, 1) });
  expect(columns[3].values[2]).toBe(5);
});

test('an error late in a stream is thrown', async () => {
  const sql = `SELECT if(range < 3000000, 1, error('late')) FROM range(4000000)`;
  await expect(collect(database.chunks(sql))).rejects.toThrow(/late/);
});

test('a signal stops a query, before or after it starts', async () => {
  await expect(database.rows(ENDLESS, AbortSignal.abort())).rejects.toThrow(CancelledError);
  await expect(database.rows(ENDLESS, AbortSignal.timeout(50))).rejects.toThrow(CancelledError);
  await expect(collect(database.chunks(ENDLESS, AbortSignal.timeout(50)))).rejects.toThrow(CancelledError);
  expect(await database.rows('SELECT 1')).toEqual([[1]]);
});

test('extensions are never fetched or loaded unasked', async () => {
  const sql = `SELECT value FROM duckdb_settings() WHERE name LIKE 'auto%_known_extensions'`;
  expect(await database.rows(sql)).toEqual([['false'], ['false']]);
});
