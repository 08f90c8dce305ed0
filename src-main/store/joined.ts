// A table as ROOT shows it: with its friends' columns, its aliases, and the sizes of its lists within lists.
import { InputError } from '../contract/errors.ts';
import { ExpressionError, quoteName } from '../contract/expressions.ts';
import { type ColumnInfo, type Location, placeOf, SIZES, type TableInfo } from '../contract/sources.ts';
import type { Part, StoredTable } from '../io/parquet/parts.ts';
import { getOrInsert } from '../numerics/memo.ts';
import { namedColumns } from './named-columns.ts';
import { RecipeSql } from './recipe-sql.ts';

/** Of one table, with their own friends. */
export const MAX_FRIENDS = 100;

export interface Friend extends Location {
  /** Its columns can be called NAME.COLUMN too. */
  name: string | null;
  /** Absent where the file or its tree is. */
  table?: StoredTable;
  /** The user named it, and not the file. */
  isAdded: boolean;
}

/** Those that the user added and those that were saved, then theirs. */
export function friendsOf(
  own: StoredTable,
  added: readonly Location[],
  find: (location: Location) => StoredTable | undefined,
): Friend[] {
  const friends: Friend[] = [];
  const seen = new Set([own]);
  function meet(friend: Omit<Friend, 'table'>): void {
    const table = find(friend);
    if (table && seen.has(table)) return;
    if (friends.push({ ...friend, table }) > MAX_FRIENDS)
      throw new InputError(
        `${placeOf(own.location)} has more than ${MAX_FRIENDS} friends, which is the limit.`,
      );
    if (table) seen.add(table);
  }
  for (const friend of added) meet({ ...friend, name: friend.tree, isAdded: true });
  for (const { info } of seen) for (const friend of info.friends ?? []) meet({ ...friend, isAdded: false });
  return friends;
}

/** Why its entries cannot stand beside those of `own`, worded to follow its name. */
function obstacleTo(own: StoredTable, { table }: Friend): string | undefined {
  if (!table) return 'cannot be found or read';
  const { entries, isIndexed } = table.info;
  if (isIndexed)
    return 'has an index, by which ROOT would match its entries. Save it in the same order, without one';
  if (entries === own.info.entries) return undefined;
  return `has another number of entries than ${placeOf(own.location)}: ${entries}, and not ${own.info.entries}`;
}

/** `rename` gives each column its name in the joined table. */
function withSizes(columns: ColumnInfo[], rename = (name: string): string => name): ColumnInfo[] {
  const sizes = new Set(columns.filter(({ type, list }) => list && type === 'int32').map(({ name }) => name));
  return columns.map((column) =>
    column.list && sizes.has(column.name + SIZES)
      ? { ...column, sizes: rename(column.name + SIZES) }
      : column,
  );
}

/** As in ROOT, a branch wins over an alias of its name. */
function addAliases(info: TableInfo, unlisted: ColumnInfo[], all: NonNullable<TableInfo['aliases']>): void {
  const taken = new Set([...info.columns, ...info.unreadable].map(({ name }) => name));
  const formulas = all.filter(({ name }) => name && !taken.has(name) && taken.add(name));
  const definitions = { renames: [], sentinels: [], objects: null, formulas };
  const columns = namedColumns(info.columns, [], unlisted);
  let sql = new RecipeSql(definitions, columns);
  for (const { name, expression: alias } of formulas) {
    try {
      const { type, list, sizes } = sql.entryExpression(quoteName(name));
      const column: ColumnInfo = { name, type, list, alias, ...(sizes && { sizes: name + SIZES }) };
      info.columns.push(column);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const cause = error instanceof ExpressionError ? error.problem.reason : error.message;
      info.unreadable.push({
        name,
        reason: `it is an alias that cannot be computed (${cause.replace(/\.$/, '')})`,
      });
      sql = new RecipeSql(definitions, columns);
    }
  }
}

/** The first table that has a name keeps it. A saved friend that does not fit costs only its own columns. */
export function joinTable(
  own: StoredTable,
  location: StoredTable['location'],
  friends: Friend[],
): StoredTable {
  const columns = withSizes(own.info.columns);
  if (friends.length === 0 && !own.info.aliases && !columns.some(({ sizes }) => sizes)) return own;
  const info = { ...own.info, columns, unreadable: [...own.info.unreadable] };
  const taken = new Set([...columns, ...info.unreadable].map(({ name }) => name));
  const isFree = (name: string): boolean => !taken.has(name) && Boolean(taken.add(name));
  const joined: NonNullable<StoredTable['joined']> = { own, friends: [], unlisted: [], owners: new Map() };
  const partsOf: (() => Part[])[] = [() => own.parts];

  for (const friend of friends) {
    const { table } = friend;
    const obstacle = obstacleTo(own, friend);
    if (obstacle && friend.isAdded) throw new InputError(`The friend ${placeOf(friend)} ${obstacle}.`);
    if (obstacle || !table) {
      const reason = `the friend ${placeOf(friend)} ${obstacle}`;
      const names = table?.info.columns.map(({ name }) => name) ?? [friend.name ?? friend.path];
      for (const name of names.filter(isFree)) info.unreadable.push({ name, reason });
      continue;
    }
    joined.friends.push(table);
    const names = new Map<string, string[]>();
    const prefixes = friend.name === null ? [''] : ['', `${friend.name}.`];
    for (const prefix of prefixes) {
      for (const column of withSizes(table.info.columns, (name) => prefix + name)) {
        const name = prefix + column.name;
        if (!isFree(name)) continue;
        (prefix ? joined.unlisted : columns).push({
          ...column,
          name,
          path: column.path && prefix + column.path,
        });
        joined.owners.set(name, { table, name: column.name });
        getOrInsert(names, column.name, () => []).push(name);
      }
    }
    info.unreadable.push(...table.info.unreadable.filter(({ name }) => isFree(name)));
    const renamed = new WeakMap<Part, Part>();
    const rename = (part: Part): Part => ({
      ...part,
      columns: part.columns.flatMap(
        (place) => names.get(place.name)?.map((name) => ({ ...place, name })) ?? [],
      ),
    });
    partsOf.push(() => table.parts.map((part) => getOrInsert(renamed, part, () => rename(part))));
  }
  addAliases(
    info,
    joined.unlisted,
    [own, ...joined.friends].flatMap((table) => table.info.aliases ?? []),
  );

  return {
    ...own,
    location,
    info,
    joined,
    // These grow as more is read.
    get parts() {
      return partsOf.flatMap((parts) => parts());
    },
    get namedTotals() {
      return own.namedTotals;
    },
  };
}

/** The tables, as their files have them, that a table is joined from. Its own comes first. */
export const membersOf = (table: StoredTable): StoredTable[] =>
  table.joined ? [table.joined.own, ...table.joined.friends] : [table];
