import { extname } from 'node:path';
import { InputError } from '../contract/errors.ts';
import type { Table } from './batch.ts';
import { writeParquet } from './parquet/write.ts';

export interface Surroundings {
  /** A private folder, which the caller removes. */
  scratch: string;
  signal?: AbortSignal;
}

/** Each returns the number of rows written. */
const WRITERS = {
  csv: async (path, table, surroundings) =>
    (await import('./text/write.ts')).writeCsv(path, table, surroundings),
  parquet: (path, { columns, batches }) => writeParquet(path, columns, batches),
  root: async (path, table) =>
    (await (await import('./root/write/index.ts')).writeRootFile(path, [table]))[0],
} satisfies Record<string, (path: string, table: Table, surroundings: Surroundings) => Promise<number>>;

export type TableFormat = keyof typeof WRITERS;

export function tableFormat(path: string): TableFormat {
  const format = extname(path).slice(1).toLowerCase();
  if (Object.hasOwn(WRITERS, format)) return format as TableFormat;
  const endings = Object.keys(WRITERS).map((name) => `.${name}`);
  throw new InputError(`Cannot write ${path}: its name must end in one of ${endings.join(', ')}.`);
}

export function writeTable(
  path: string,
  format: TableFormat,
  table: Table,
  surroundings: Surroundings,
): Promise<number> {
  return WRITERS[format](path, table, surroundings);
}
