import { appendFile, readFile, writeFile } from 'node:fs/promises';
import { quoteName } from '../../contract/expressions.ts';
import { definitionsFor } from '../recipe.ts';
import type { RecipeSql } from '../recipe-sql.ts';
import { digest } from './cache.ts';
import type { Events } from './events.ts';
import type { OpenSource } from './schema.ts';
import { batches } from './slices.ts';

const ARRAY_TYPES = {
  BOOLEAN: Uint8Array,
  UTINYINT: Uint8Array,
  UINTEGER: Uint32Array,
  BIGINT: BigInt64Array,
  FLOAT: Float32Array,
  DOUBLE: Float64Array,
};
type ArrayType = keyof typeof ARRAY_TYPES;
type ArrayOf<T extends ArrayType> = (typeof ARRAY_TYPES)[T]['prototype'];

/** A value for every row before the cuts. DuckDB writes it to a file once, so a change of cut costs only the cut. */
export interface RowArray<T extends ArrayType = ArrayType> {
  type: T;
  /** With the expressions, all that `sql` depends on. */
  key: unknown;
  expressions: string[];
  sql(sql: RecipeSql, source: OpenSource): string;
}

/** Bounds what DuckDB and the buffers hold at once. */
const ARRAYS_PER_SCAN = 64;
const ROWS_PER_WRITE = 1 << 16;

export function featureArray(name: string): RowArray<'FLOAT'> {
  return { type: 'FLOAT', key: 'feature', expressions: [quoteName(name)], sql: (sql) => sql.feature(name) };
}

export function cutArray(expression: string): RowArray<'BOOLEAN'> {
  return { type: 'BOOLEAN', key: 'cut', expressions: [expression], sql: (sql) => sql.cut(expression) };
}

export function arrayName({ sourcesKey, analysis }: Events, { type, key, expressions }: RowArray): string {
  return digest([sourcesKey, type, key, expressions, definitionsFor(analysis, expressions)]);
}

async function writeArrays(
  events: Events,
  arrays: RowArray[],
  paths: string[],
  report: (share: number) => void,
): Promise<void> {
  const queries = await events.queries((sql, source) =>
    arrays.map((array) => `(${array.sql(sql, source)})::${array.type}`),
  );
  const database = await events.store.database();
  const entries = events.sources.reduce((sum, { table }) => sum + table.info.entries, 0);
  let pending: Uint8Array[][] = arrays.map(() => []);
  let [rows, rowsWritten] = [0, 0];
  const flush = async (): Promise<void> => {
    const write = rowsWritten === 0 ? writeFile : appendFile;
    await Promise.all(pending.map((pieces, index) => write(paths[index], Buffer.concat(pieces))));
    pending = arrays.map(() => []);
    rowsWritten = rows;
    report(Math.min(1, rows / Math.max(1, entries)));
  };
  for (const { query } of queries) {
    for await (const chunk of database.chunks(query, events.work.signal)) {
      chunk.columns.forEach(({ values }, index) =>
        pending[index].push(new Uint8Array((values as ArrayOf<ArrayType>).buffer)),
      );
      rows += chunk.rows;
      if (rows - rowsWritten >= ROWS_PER_WRITE) await flush();
    }
  }
  await flush();
}

/** The arrays' files, written first where they are not cached. */
export async function arrayFiles(events: Events, arrays: readonly RowArray[]): Promise<string[]> {
  const { cache } = events.store;
  const names = arrays.map((array) => arrayName(events, array));
  const paths = names.map((name) => cache.path(name));
  await cache.ensure(names, async (missing) => {
    const scans = batches(missing, ARRAYS_PER_SCAN);
    if (scans.length > 1)
      await events.queries((sql, source) => missing.map((index) => arrays[index].sql(sql, source)));
    for (const [done, scan] of scans.entries()) {
      await writeArrays(
        events,
        scan.map((index) => arrays[index]),
        scan.map((index) => paths[index]),
        (share) =>
          events.work.report?.({ fraction: (done + share) / scans.length, message: 'Preparing columns' }),
      );
    }
  });
  return paths;
}

export async function readArrayFile<T extends ArrayType>(path: string, type: T): Promise<ArrayOf<T>> {
  const { buffer, byteOffset, byteLength } = await readFile(path);
  const Typed = ARRAY_TYPES[type];
  return new Typed(buffer, byteOffset, byteLength / Typed.BYTES_PER_ELEMENT);
}

export async function loadArray<T extends ArrayType>(
  events: Events,
  array: RowArray<T>,
): Promise<ArrayOf<T>> {
  const [path] = await arrayFiles(events, [array]);
  return readArrayFile(path, array.type);
}

/** Visits the columns as float32 over every row, with one in memory at a time. */
export async function mapColumns<T>(
  events: Events,
  names: readonly string[],
  visit: (values: Float32Array, name: string) => T | Promise<T>,
): Promise<T[]> {
  const paths = await arrayFiles(events, names.map(featureArray));
  const results: T[] = [];
  for (const [index, path] of paths.entries()) {
    events.work.signal?.throwIfAborted();
    results.push(await visit(await readArrayFile(path, 'FLOAT'), names[index]));
  }
  return results;
}
