import { extname } from 'node:path';
import { InputError } from '../contract/errors.ts';
import type { Table } from './batch.ts';
import { writeParquet } from './parquet/write.ts';

const FORMATS = ['csv', 'parquet', 'root'] as const;
export type TableFormat = (typeof FORMATS)[number];

export function tableFormat(path: string): TableFormat {
  const format = FORMATS.find((name) => `.${name}` === extname(path).toLowerCase());
  if (format) return format;
  const endings = FORMATS.map((name) => `.${name}`);
  throw new InputError(`Cannot write ${path}: its name must end in one of ${endings.join(', ')}.`);
}

/** Gives the number of rows written. `scratch` is a private folder, which the caller removes. */
export async function writeTable(
  path: string,
  format: TableFormat,
  table: Table,
  options: { scratch: string; signal?: AbortSignal },
): Promise<number> {
  if (format === 'parquet') return writeParquet(path, table.columns, table.batches);
  if (format === 'csv') return (await import('./text/write.ts')).writeCsv(path, table, options);
  return (await (await import('./root/write/index.ts')).writeRootFile(path, [table]))[0];
}
