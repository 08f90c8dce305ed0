import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileError } from '../../contract/errors.ts';
import type { ColumnInfo } from '../../contract/sources.ts';
import type { Batch } from '../batch.ts';
import { writeParquet } from './write.ts';
import { type PageIndex, pageIndexPath, type Part } from './parts.ts';

export async function writePart(
  folder: string,
  columns: readonly ColumnInfo[],
  batches: AsyncIterable<Batch>,
): Promise<{ part: Part; rows: number }> {
  const path = join(folder, `${randomUUID()}.parquet`);
  const index: PageIndex = columns.map(({ type }) => ({ type, pages: [] }));
  const write = async (): Promise<number> => {
    const rows = await writeParquet(path, columns, batches, (field, ...page) =>
      index[field].pages.push(...page),
    );
    await writeFile(pageIndexPath(path), JSON.stringify(index));
    return rows;
  };
  const rows = await write().catch((error: NodeJS.ErrnoException) => {
    // Any other failure is the source's.
    const ours = error.path?.startsWith(path) || error.syscall === 'write';
    throw ours ? fileError(error, `Cannot store events in ${folder}`) : error;
  });
  const places = columns.map(({ name }, field) => ({ name, field }));
  return { part: { path, inPlace: false, fields: columns.length, columns: places }, rows };
}
