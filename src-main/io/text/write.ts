import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ColumnInfo } from '../../contract/sources.ts';
import { FORMULA_START, headerCell } from '../../contract/spreadsheets.ts';
import type { Table } from '../batch.ts';
import { Database } from '../duckdb/database.ts';
import { removeFile } from '../files/held-files.ts';
import { quotePath, quoteText } from '../../expressions/sql.ts';
import { writeParquet } from '../parquet/write.ts';

function cell({ type, list }: ColumnInfo, field: string): string {
  if (list) return `to_json(${field})`;
  if (type !== 'text') return field;
  const runs = `regexp_matches(${field}, ${quoteText(FORMULA_START.source)}) AND TRY_CAST(${field} AS DOUBLE) IS NULL`;
  return `CASE WHEN ${runs} THEN '''' || ${field} ELSE ${field} END`;
}

/** By way of Parquet, as DuckDB prints numbers on every core, each in its shortest exact form. */
export async function writeCsv(
  path: string,
  { columns, batches }: Table,
  { scratch, signal }: { scratch: string; signal?: AbortSignal },
): Promise<number> {
  // A production's files are written side by side, in one scratch folder.
  const staged = join(scratch, `${randomUUID()}.parquet`);
  const database = await Database.open(null);
  try {
    const rows = await writeParquet(
      staged,
      columns.map((column, index) => ({ ...column, name: `f${index}` })),
      batches,
    );
    const header = `${columns.map(({ name }) => headerCell(name)).join(',')}\n`;
    if (rows === 0) return await writeFile(path, header).then(() => 0);
    const cells = columns.map((column, index) => cell(column, `f${index}`));
    const options = [
      'FORMAT csv, COMPRESSION none, USE_TMP_FILE false',
      // DuckDB's own header would rename one of pt and Pt.
      `HEADER false, PREFIX ${quoteText(header)}, SUFFIX ${quoteText('\n')}`,
      // Readers skip an empty line.
      `NULLSTR '${columns.length === 1 ? 'nan' : ''}'`,
    ];
    const source = `read_parquet(${quotePath(staged)}, hive_partitioning = false)`;
    await database.run(
      `COPY (SELECT ${cells.join(', ')} FROM ${source}) TO ${quoteText(path)} (${options.join(', ')})`,
      signal,
    );
    return rows;
  } finally {
    database.close();
    await removeFile(staged);
  }
}
