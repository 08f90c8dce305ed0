// A friend is joined entry by entry, so one that was written on several threads, or is another file's, gives each
// event another's values. Where both tables number their events, that can be seen.
import { InputError } from '../contract/errors.ts';
import { placeOf } from '../contract/sources.ts';
import type { Database } from '../io/duckdb/database.ts';
import { type StoredTable, storedName, tableRelation } from '../io/parquet/parts.ts';
import { getOrInsert } from '../numerics/memo.ts';
import type { Catalogue } from './catalogue.ts';
import { membersOf } from './joined.ts';
import { isNumber } from './schema.ts';

/** An `id`, `index` or `entry` may well mean something else in each. */
const EVENT_NUMBER = /^_*(event|evt)_?(id|number|num|no|nr)?_*$/i;

/** A copy may have been rounded to float32 or cut to 32 bits, or may only count the entries. The same numbers in another order are none of these. */
const FIRST_MISMATCH = `
  SELECT min(entry) FILTER (own <> other), arg_min(own, entry) FILTER (own <> other), arg_min(other, entry) FILTER (own <> other)
  FROM pairs
  HAVING bool_or(own <> other) AND sum(hash(own)) = sum(hash(other))
    OR bool_or(abs(own - other) > abs(own) / 2 ** 23 AND (own - other) % 2 ** 32 <> 0) AND NOT bool_and(other - entry IN (0, 1))`;

interface Store {
  catalogue: Catalogue;
  database(): Promise<Database>;
}

const aligned = new WeakMap<StoredTable, WeakSet<StoredTable>>();

const eventNumbersOf = ({ info }: StoredTable): string[] =>
  info.columns.filter((column) => EVENT_NUMBER.test(column.name) && isNumber(column)).map(({ name }) => name);

async function compare(
  store: Store,
  pair: [own: StoredTable, friend: StoredTable],
  signal?: AbortSignal,
): Promise<void> {
  const [names, others] = pair.map(eventNumbersOf);
  const name = names.find((own) => others.includes(own));
  if (name === undefined) return;
  await store.catalogue.store(
    pair.map(({ location }) => ({ location, columns: [name] })),
    signal,
  );
  const [a, b] = pair.map((table) => tableRelation(table, [name]));
  const value = `${storedName(0)}::DOUBLE`;
  const [found] = await (
    await store.database()
  ).rows<[bigint, number, number]>(
    `WITH pairs AS (SELECT a.entry, a.${value} AS own, b.${value} AS other FROM ${a} a POSITIONAL JOIN ${b} b) ${FIRST_MISMATCH}`,
    signal,
  );
  if (!found) return;
  const [own, friend] = pair.map(({ location }) => placeOf(location));
  throw new InputError(
    `The friend ${friend} has other events than ${own}, or has them in another order: at entry ${found[0]} its ` +
      `${name} is ${found[2]}, and not ${found[1]}. Write it again from that file, on one thread.`,
  );
}

/** Checks those of a table's friends that hold any of these columns. */
export async function requireAligned(
  store: Store,
  table: StoredTable,
  columns: readonly string[],
  signal?: AbortSignal,
): Promise<void> {
  const [own] = membersOf(table);
  for (const friend of new Set(columns.flatMap((name) => table.joined?.owners.get(name)?.table ?? []))) {
    const known = getOrInsert(aligned, own, () => new WeakSet());
    if (!known.has(friend)) await compare(store, [own, friend], signal);
    known.add(friend);
  }
}
