// pandas, Arrow and Spark leave a partition's column out of its files, and name their folder KEY=VALUE instead.
import { readdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { unescape } from 'node:querystring';
import type { ColumnInfo } from '../../contract/sources.ts';
import type { TableParts } from './parts.ts';
import { writePart } from './write.ts';
import type { Batch, BatchColumn } from '../batch.ts';
import { isValue, meaningOf } from '../text/spelling.ts';

const NO_VALUE = '__HIVE_DEFAULT_PARTITION__';
const BATCH_ROWS = 2 ** 18;

interface Partition extends ColumnInfo {
  value: string;
}

export function partitionOf(folderName: string): { name: string; value: string } | null {
  const [, name, value] = /^([^=]+)=(.*)$/.exec(folderName) ?? [];
  return name ? { name: unescape(name), value: unescape(value) } : null;
}

function typeOf(values: string[]): ColumnInfo['type'] {
  const meanings = values.filter((value) => value !== NO_VALUE).map(meaningOf);
  if (!meanings.every(isValue)) return 'text';
  if (meanings.every(({ kind }) => kind === 'bool')) return 'bool';
  return meanings.every(({ value }) => Number.isInteger(value) && Math.abs(value) < 2 ** 63)
    ? 'int64'
    : 'float64';
}

/** Outermost first. The folders beside each one settle its type, so that all the files agree on it. */
async function partitionsAbove(path: string): Promise<Partition[]> {
  const folder = dirname(path);
  const own = partitionOf(basename(folder));
  if (!own) return [];
  const others = (await readdir(dirname(folder)).catch(() => [])).flatMap((name) => partitionOf(name) ?? []);
  const values = [own, ...others].filter(({ name }) => name === own.name).map(({ value }) => value);
  return [...(await partitionsAbove(folder)), { ...own, type: typeOf(values), list: false }];
}

function repeated({ type, value: text }: Partition, rows: number): BatchColumn {
  const isPresent = text !== NO_VALUE;
  if (type === 'text') return { values: new Array<string | null>(rows).fill(isPresent ? text : null) };
  const { value, exact } = meaningOf(text);
  if (type === 'float64') return { values: new Float64Array(rows).fill(value) };
  const valid = new Uint8Array(rows).fill(Number(isPresent));
  if (type === 'bool') return { values: new Uint8Array(rows).fill(value), valid };
  return { values: new BigInt64Array(rows).fill(exact ?? BigInt(value || 0)), valid };
}

/** The table, with a constant column for each partition that its file lies in. A column of the file's own wins. */
export async function withPartitions(table: TableParts, path: string, folder: string): Promise<TableParts> {
  const { info, parts } = table;
  const byName = new Map((await partitionsAbove(path)).map((partition) => [partition.name, partition]));
  for (const { name } of [...info.columns, ...info.unreadable]) byName.delete(name);
  const partitions = [...byName.values()];
  if (partitions.length === 0) return table;

  async function* batches(): AsyncGenerator<Batch> {
    for (let done = 0; done < info.entries; done += BATCH_ROWS) {
      const rows = Math.min(BATCH_ROWS, info.entries - done);
      yield { rows, columns: partitions.map((partition) => repeated(partition, rows)) };
    }
  }
  const columns = partitions.map(({ name, type, list }) => ({ name, type, list }));
  const { part } = await writePart(folder, columns, batches());
  return { info: { ...info, columns: [...info.columns, ...columns] }, parts: [...parts, part] };
}
