import { writeFile } from 'node:fs';
import { open } from 'node:fs/promises';
import { promisify } from 'node:util';
import { max, sum } from 'd3-array';
import { definitionsFor } from '../expressions/recipe.ts';
import { SQL_ARRAYS } from '../io/arrays.ts';
import { readBytes } from '../io/files/read-bytes.ts';
import type { RecipeSql } from './recipe-sql.ts';
import { digest } from './cache.ts';
import type { Queries } from './queries.ts';
import type { OpenSource } from './schema.ts';
import { batches, mapAtOnce } from '../numerics/slices.ts';

export type ArrayType = keyof typeof SQL_ARRAYS;
export type ArrayOf<T extends ArrayType> = (typeof SQL_ARRAYS)[T]['prototype'];

/** A value for every row before the cuts. DuckDB writes it to a file once, so a change of cut costs only the cut. */
export interface RowArray<T extends ArrayType = ArrayType> {
  type: T;
  /** With the expressions, all that `sql` depends on. */
  key: unknown;
  expressions: string[];
  sql(sql: RecipeSql, source: OpenSource): string;
}

const MAX_ARRAYS_PER_SCAN = 64;
/** Small scans reuse each other's memory, and the first touch of fresh memory costs more than the scan. */
const VALUES_PER_SCAN = 1 << 22;
/** DuckDB computes one scan while the other is written. */
const SCANS_AT_ONCE = 2;
const MAX_ENTRIES_IN_MEMORY = 1 << 24;
const ROWS_PER_WRITE = 1 << 17;

/** In one system call, where the one in fs/promises makes one for every 512 kB. */
export const writeWhole = promisify(writeFile);

export function cutArray(expression: string): RowArray<'BOOLEAN'> {
  return { type: 'BOOLEAN', key: 'cut', expressions: [expression], sql: (sql) => sql.cut(expression) };
}

export function arrayName(queries: Queries, { type, key, expressions }: Omit<RowArray, 'sql'>): string {
  const definitions = [
    definitionsFor(queries.definitions, expressions),
    ...queries.constantsFor(expressions),
  ];
  return digest([queries.sourcesKey, type, key, expressions, ...definitions]);
}

/** The rows of the largest source, if DuckDB may make its arrays whole. The number of objects is not known beforehand. */
function rowsInMemory({ sources, definitions }: Queries): number | null {
  const entries = max(sources, ({ table }) => table.info.entries) ?? 0;
  return definitions.objects === null && entries <= MAX_ENTRIES_IN_MEMORY ? entries : null;
}

async function writeArrays(
  queries: Queries,
  arrays: RowArray[],
  paths: string[],
  report: (share: number) => void,
): Promise<void> {
  const chunks = queries.chunks(
    (sql, source) => arrays.map((array) => `(${array.sql(sql, source)})::${array.type}`),
    rowsInMemory(queries) !== null,
  );
  const entries = sum(queries.sources, ({ table }) => table.info.entries);
  const widths = arrays.map(({ type }) => SQL_ARRAYS[type].BYTES_PER_ELEMENT);
  const buffers = widths.map((width) => Buffer.allocUnsafe(ROWS_PER_WRITE * width));
  let [written, pending] = [0, 0];
  const flush = async (): Promise<void> => {
    const flag = written === 0 ? 'w' : 'a';
    await Promise.all(
      buffers.map((buffer, index) =>
        writeWhole(paths[index], buffer.subarray(0, pending * widths[index]), { flag }),
      ),
    );
    [written, pending] = [written + pending, 0];
    report(Math.min(1, written / Math.max(1, entries)));
  };
  for await (const { rows, columns } of chunks) {
    if (pending + rows > ROWS_PER_WRITE) await flush();
    columns.forEach(({ values }, index) =>
      buffers[index].set(new Uint8Array((values as ArrayOf<ArrayType>).buffer), pending * widths[index]),
    );
    pending += rows;
  }
  await flush();
}

/** The arrays' files, written first where they are not cached. */
export async function arrayFiles(queries: Queries, arrays: readonly RowArray[]): Promise<string[]> {
  const { cache } = queries.store;
  const names = arrays.map((array) => arrayName(queries, array));
  const paths = names.map((name) => cache.path(name));
  await cache.ensure(names, async (missing) => {
    const perScan = Math.ceil(VALUES_PER_SCAN / (rowsInMemory(queries) ?? 1));
    const scans = batches(missing, Math.min(MAX_ARRAYS_PER_SCAN, perScan));
    if (scans.length > 1)
      await queries.queries((sql, source) => missing.map((index) => arrays[index].sql(sql, source)));
    const shares = scans.map(() => 0);
    await mapAtOnce(scans, SCANS_AT_ONCE, (scan, position) =>
      writeArrays(
        queries,
        scan.map((index) => arrays[index]),
        scan.map((index) => paths[index]),
        (share) => {
          shares[position] = share;
          queries.work.report?.({ fraction: sum(shares) / scans.length, message: 'Preparing columns' });
        },
      ),
    );
  });
  return paths;
}

/** `readFile` would go back to the event loop every 512 kB. */
export async function readArrayFile<T extends ArrayType>(path: string, type: T): Promise<ArrayOf<T>> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const bytes = await readBytes(file, 0, size, Buffer.allocUnsafeSlow(size));
    if (bytes.length < size) throw new Error(`${path} was cut short.`);
    return new SQL_ARRAYS[type](bytes.buffer as ArrayBuffer);
  } finally {
    await file.close();
  }
}
