import { InputError } from '../../contract/errors.ts';
import { quoteName } from '../../contract/expressions.ts';
import { mixHash } from '../../numerics/random.ts';
import type { RecipeSql } from '../recipe-sql.ts';
import { loadArray, type RowArray } from './arrays.ts';
import type { Events } from './events.ts';
import { isInteger, type OpenSource } from './schema.ts';
import { inSlices } from './slices.ts';

/** The rows that one source gives. */
export interface Span {
  source: OpenSource;
  start: number;
  end: number;
}

/** Where each row came from. */
export interface Origins {
  count: number;
  spans: Span[];
  entry(row: number, span: Span): number;
  object(row: number): number;
}

/** Stands for a missing ID. Its low half is 0 and its high half is this. */
const NO_ID_HIGH = 0x80000000;
const NO_ID = '-9223372036854775808';

export async function originsOf(events: Events): Promise<Origins> {
  const perObject = events.analysis.objects !== null;
  const counts = new Map(events.sources.map((source) => [source, source.table.info.entries]));
  for (const { source, query } of perObject ? await events.queries(() => ['entry']) : []) {
    const [[rows]] = await events.rows<[bigint]>(`SELECT count(*) FROM (${query})`);
    counts.set(source, Number(rows));
  }
  let count = 0;
  const spans = [...counts].map(([source, rows]) => ({ source, start: count, end: (count += rows) }));
  if (!perObject) return { count, spans, entry: (row, { start }) => row - start, object: () => 0 };

  const entries = await loadArray(events, {
    type: 'DOUBLE',
    key: 'entry',
    expressions: [],
    sql: () => 'entry',
  });
  const objects = await loadArray(events, {
    type: 'UINTEGER',
    key: 'object',
    expressions: [],
    sql: (sql) => sql.objectIndex,
  });
  return { count, spans, entry: (row) => entries[row], object: (row) => objects[row] };
}

/** An ID as 64 bits: a whole number as it is, whatever its type, and anything else by its MD5 sum. */
export function idSql(recipe: RecipeSql, name: string): string {
  const { sql, type, list } = recipe.asRead(name);
  if (list) throw new InputError(`The column "${name}" holds a list, so it cannot identify an event.`);
  if (type === 'uint64')
    return `coalesce((${sql}::HUGEINT - (${sql} >> 63)::HUGEINT * (1::HUGEINT << 64))::BIGINT, ${NO_ID})`;
  if (type === 'bool' || isInteger({ type })) return `coalesce(${sql}::BIGINT, ${NO_ID})`;
  const whole =
    type === 'text' ? 'NULL' : `CASE WHEN ${sql} = trunc(${sql}) THEN TRY_CAST(${sql} AS BIGINT) END`;
  return `coalesce(${whole}, ('0x' || left(md5(${sql}::VARCHAR), 15))::BIGINT, ${NO_ID})`;
}

export function idArray(name: string): RowArray<'BIGINT'> {
  return { type: 'BIGINT', key: 'id', expressions: [quoteName(name)], sql: (recipe) => idSql(recipe, name) };
}

/** A hash of each row's event: of its ID, or where it has none, of its source's number and its entry. */
export async function eventKeys(events: Events, origins: Origins): Promise<Uint32Array> {
  const keys = new Uint32Array(origins.count);
  const hasId = new Uint8Array(origins.count);
  for (const name of events.analysis.eventId) {
    const { buffer, byteOffset, length } = await loadArray(events, idArray(name));
    const halves = new Uint32Array(buffer, byteOffset, 2 * length);
    await inSlices(0, length, (from, to) => {
      for (let row = from; row < to; row++) {
        const [low, high] = [halves[2 * row], halves[2 * row + 1]];
        keys[row] = mixHash(mixHash(keys[row], high), low);
        if (low !== 0 || high !== NO_ID_HIGH) hasId[row] = 1;
      }
    });
  }
  for (const span of origins.spans) {
    const sourceKey = mixHash(1, span.source.number);
    await inSlices(span.start, span.end, (from, to) => {
      for (let row = from; row < to; row++)
        if (!hasId[row]) keys[row] = mixHash(sourceKey, origins.entry(row, span));
    });
  }
  return keys;
}
