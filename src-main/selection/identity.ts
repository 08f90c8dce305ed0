import { InputError } from '../contract/errors.ts';
import { quoteName } from '../contract/expressions.ts';
import { counted } from '../contract/wording.ts';
import { NO_EVENT_ID } from '../frames/frame.ts';
import { requireMemory } from '../frames/room.ts';
import { keyByEntry, mixIds } from '../kernels/events.ts';
import { mixHash } from '../numerics/random.ts';
import type { RecipeSql } from '../store/recipe-sql.ts';
import type { RowArray } from '../store/arrays.ts';
import type { Events } from './events.ts';
import { isInteger, type OpenSource } from '../store/schema.ts';

/** A span is the rows that one source gives. */
export interface Span {
  source: OpenSource;
  start: number;
  end: number;
}

/** Origins tell where each row came from. */
export interface Origins {
  count: number;
  spans: Span[];
  /** Where the rows are objects, each has an entry and a place in the entry's list. */
  objects: { entries: Float64Array; indices: Uint32Array } | null;
}

export const entryOf = ({ objects }: Origins, row: number, { start }: Span): number =>
  objects?.entries[row] ?? row - start;

/** Electron allocates under 2 GB at once, and the weights are one array. */
const MAX_ROWS = 250e6;
/** The main process holds each row's class, status, key, weight and cuts, the lists of rows, and the checks' scratch. */
const BYTES_PER_ROW = 64;

export function requireRoom(rows: number): void {
  const remedy = 'Open fewer files, or skim them first.';
  if (rows > MAX_ROWS)
    throw new InputError(
      `There are ${counted(rows, 'row')}, and at most ${counted(MAX_ROWS, 'row')} can be open. ${remedy}`,
    );
  requireMemory(rows * BYTES_PER_ROW, `Opening ${counted(rows, 'row')}`, remedy);
}

export async function originsOf(events: Events): Promise<Origins> {
  const counts = await events.rowCounts();
  let count = 0;
  const spans = events.sources.map((source, at) => ({ source, start: count, end: (count += counts[at]) }));
  requireRoom(count);
  if (events.analysis.objects === null) return { count, spans, objects: null };

  const entries = await events.array({
    type: 'DOUBLE',
    key: 'entry',
    expressions: [],
    sql: () => 'entry',
  });
  const indices = await events.array({
    type: 'UINTEGER',
    key: 'object',
    expressions: [],
    sql: (sql) => sql.objectIndex,
  });
  return { count, spans, objects: { entries, indices } };
}

/** Reads an ID as 64 bits: a whole number as it is, whatever its type, and anything else by its MD5 sum. */
export function idSql(recipe: Pick<RecipeSql, 'column'>, name: string): string {
  const { sql, type, list } = recipe.column(name);
  if (list) throw new InputError(`The column "${name}" holds a list, so it cannot identify an event.`);
  if (type === 'uint64')
    return `coalesce((${sql}::HUGEINT - (${sql} >> 63)::HUGEINT * (1::HUGEINT << 64))::BIGINT, ${NO_EVENT_ID})`;
  if (type === 'bool' || isInteger({ type })) return `coalesce(${sql}::BIGINT, ${NO_EVENT_ID})`;
  const whole =
    type === 'text' ? 'NULL' : `CASE WHEN ${sql} = trunc(${sql}) THEN TRY_CAST(${sql} AS BIGINT) END`;
  return `coalesce(${whole}, ('0x' || left(md5(${sql}::VARCHAR), 15))::BIGINT, ${NO_EVENT_ID})`;
}

function idArray(name: string): RowArray<'BIGINT'> {
  return { type: 'BIGINT', key: 'id', expressions: [quoteName(name)], sql: (recipe) => idSql(recipe, name) };
}

/** Past these a float has lost the last digits of a whole number, which are those that choose its fold. */
const MAX_EXACT = { float32: 2 ** 24, float64: 2 ** 53 };

/** Reads an ID as the whole number that it holds or spells, which a k-fold model goes by. Anything else is `NO_EVENT_ID`. */
export function eventNumberSql(recipe: Pick<RecipeSql, 'column'>, name: string): string {
  const { sql, type, list } = recipe.column(name);
  if (list || (type !== 'text' && type !== 'float32' && type !== 'float64')) return idSql(recipe, name);
  const isWhole =
    type === 'text'
      ? String.raw`regexp_full_match(${sql}, '\s*[-+]?\d+(\.0*)?\s*')`
      : `${sql} = trunc(${sql}) AND abs(${sql}) < ${MAX_EXACT[type]}`;
  return `coalesce(CASE WHEN ${isWhole} THEN TRY_CAST(${sql} AS BIGINT) END, ${NO_EVENT_ID})`;
}

export function eventNumberArray(events: Events, name: string): RowArray<'BIGINT'> {
  // The keys have already read an integer ID, which is its own number.
  if (isInteger(events.column(name))) return idArray(name);
  return { ...idArray(name), key: 'event number', sql: (recipe) => eventNumberSql(recipe, name) };
}

/** Hashes each row's event: its ID, or where it has none, its source's number and its entry. */
export async function eventKeys(events: Events, origins: Origins): Promise<Uint32Array> {
  const keys = new Uint32Array(origins.count);
  const hasId = new Uint8Array(origins.count);
  for (const name of events.analysis.eventId) await mixIds(await events.array(idArray(name)), keys, hasId);
  for (const { source, start, end } of origins.spans) {
    const entries = origins.objects?.entries.subarray(start, end);
    await keyByEntry(
      mixHash(1, source.number),
      entries,
      hasId.subarray(start, end),
      keys.subarray(start, end),
    );
  }
  return keys;
}
