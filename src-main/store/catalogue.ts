import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { group, sum } from 'd3-array';
import pLimit from 'p-limit';
import { CancelledError, fileError, InputError } from '../contract/errors.ts';
import { isNetworkPath } from '../contract/session.ts';
import type { ColumnInfo, Location, Total, WithFriends } from '../contract/sources.ts';
import { requireDisk } from '../frames/room.ts';
import { findFiles, fingerprintOf } from '../io/files/find.ts';
import { removeFolder } from '../io/files/held-files.ts';
import {
  type Fingerprint,
  type Part,
  type StoredTable,
  type TableParts,
  tableRelation,
} from '../io/parquet/parts.ts';
import { getOrInsert } from '../numerics/memo.ts';
import { friendsOf, joinTable, MAX_FRIENDS, membersOf } from './joined.ts';
import { checkOriginal, copyUnchanged, isInPlace } from './originals.ts';

const ROOT_NAME = /\.root(\.\d+)?$/i;

export interface ColumnRequest {
  location: WithFriends;
  columns: readonly string[];
}

export interface DescribeInput {
  paths: string[];
  folder: string;
}
/** For each file, its tables. A format that must be read whole to be described comes with its parts. */
export type DescribeResult = TableParts[][];

export interface StoreInput {
  requests: { location: Location; columns: ColumnInfo[]; entries: number }[];
  folder: string;
}

export interface TotalsInput {
  requests: { path: string; names: string[] }[];
}

/** Runs the functions of jobs/import.ts in a child. */
export interface Decoder {
  describeFiles(input: DescribeInput, signal?: AbortSignal): Promise<DescribeResult>;
  storeColumns(input: StoreInput, signal?: AbortSignal): Promise<Part[]>;
  /** Whatever only scores events needs no totals. */
  readTotals?(input: TotalsInput, signal?: AbortSignal): Promise<Total[][]>;
}

/** The sources that have been opened, and the Parquet parts that hold the columns read from them so far. */
export class Catalogue {
  #files = new Map<string, StoredTable[]>();
  readonly #copies = new WeakMap<StoredTable, Promise<boolean>>();
  /** What is known of a table is remembered by its identity, so the same tables always join to the same object. */
  readonly #joined = new WeakMap<StoredTable, Map<string, { members: unknown[]; table: StoredTable }>>();
  /** Imports take turns, so that two views which want the same column decode it once. */
  readonly #inTurn = pLimit(1);
  /** ROOT files are described without storing anything, and a folder for each would cost more than reading a small one. */
  #emptyFolder: string | undefined;

  constructor(
    private readonly folder: string,
    private readonly decoder: Decoder,
  ) {}

  /** As their files have them. Every other method gives them joined to their friends. */
  get tables(): StoredTable[] {
    return [...this.#files.values()].flat();
  }

  /** Forgets what was open, and takes a saved session's tables, whose files need not exist here. */
  replaceAll(tables: readonly StoredTable[]): void {
    this.#files = group(tables, ({ location }) => location.path);
  }

  /** Opens FILE arguments, and gives the tables of each. A file that has changed since is read afresh. */
  async expand(files: readonly string[], signal?: AbortSignal): Promise<StoredTable[][]> {
    const found = await Promise.all(files.map(findFiles));
    await this.refresh(found.flat(), signal);
    return found.map((locations) => locations.flatMap((location) => this.tablesAt(location)));
  }

  /** Opens those of an analysis's sources that are not open yet. */
  async open(locations: readonly WithFriends[], signal?: AbortSignal): Promise<StoredTable[]> {
    const named = locations.flatMap((location) => [location, ...(location.friends ?? [])]);
    await this.refresh(
      named.filter(({ path }) => !this.#tablesOf(path)),
      signal,
    );
    return locations.map((location) => this.table(location));
  }

  /** The local files of the friends that were saved in an open file. */
  savedFriends(path: string): string[] {
    const friends = this.#files.get(path)?.flatMap(({ info }) => info.friends ?? []) ?? [];
    return friends.map((friend) => friend.path).filter((other) => !isNetworkPath(other));
  }

  /** Reads the files that are new or have changed, and likewise the friends that were saved in them. */
  async refresh(locations: readonly Location[], signal?: AbortSignal): Promise<void> {
    if (locations.length === 0) return;
    const paths = new Set(locations.map(({ path }) => resolve(path)));
    await this.#describe([...paths], signal);
    const most = paths.size * (1 + MAX_FRIENDS);
    for (const path of paths) {
      for (const other of this.savedFriends(path)) {
        if (paths.has(other) || paths.size >= most) continue;
        paths.add(other);
        // The joined table says which friends it lacks.
        await this.#describe([other], signal).catch((error: unknown) => {
          if (!(error instanceof InputError)) throw error;
        });
      }
    }
  }

  /** A table that has been opened. A null tree will do where the file has only one. */
  table(location: WithFriends): StoredTable {
    const tables = this.tablesAt(location);
    if (tables.length === 1) return tables[0];
    throw new InputError(
      `${location.path} holds several tables: ${treeList(tables)}. ` +
        `Name one, as in ${location.path}:${tables[0].info.tree}.`,
    );
  }

  /** Decodes those of the columns that no part holds yet. Call it before `relation`: it also notices changed files. */
  async store(requests: readonly ColumnRequest[], signal?: AbortSignal): Promise<void> {
    const inPlace = requests.flatMap(({ location }) => membersOf(this.table(location))).filter(isInPlace);
    await Promise.all(inPlace.map((table) => this.#requireReadable(table)));
    if (this.#missing(requests).size === 0) return;
    await this.#inTurn(async () => {
      const missing = [...this.#missing(requests)];
      if (missing.length === 0) return;
      const check = (): Promise<unknown> =>
        Promise.all(missing.map(([table, [name]]) => checkOriginal(table, name)));
      const wanted = missing.map(([{ location, info }, names]) => ({
        location,
        columns: info.columns.filter(({ name }) => names.has(name)),
        entries: info.entries,
      }));
      await check();
      const parts = await this.#inNewFolder(signal, async (folder) => {
        await requireDisk(sum(wanted, minBytes), 'Reading these events', folder);
        const stored = await this.decoder.storeColumns({ requests: wanted, folder }, signal);
        await check();
        return stored;
      });
      missing.forEach(([table], index) => table.parts.push(parts[index]));
    });
  }

  /** Reads those totals of ROOT files that are not known yet, so that `totalOf` has them. */
  async readTotals(
    requests: readonly { location: Location; name: string }[],
    signal?: AbortSignal,
  ): Promise<void> {
    const unread = (): { table: StoredTable; name: string }[] =>
      requests
        .map(({ location, name }) => ({ table: membersOf(this.table(location))[0], name }))
        .filter(({ table, name }) => ROOT_NAME.test(table.location.path) && !totalOf(table, name));
    if (unread().length === 0) return;
    await this.#inTurn(async () => {
      const wanted = unread();
      await Promise.all(wanted.map(({ table, name }) => checkOriginal(table, name)));
      const input = {
        requests: wanted.map(({ table, name }) => ({ path: table.location.path, names: [name] })),
      };
      const totals = (await this.decoder.readTotals?.(input, signal)) ?? [];
      for (const [index, own] of totals.entries()) (wanted[index].table.namedTotals ??= []).push(...own);
    });
  }

  /**
   * Copies a Parquet file that is read where it lies, and then reads the copy, so that the original may move or
   * change. Nothing waits for it. Gives whether the table has now been moved to a copy.
   */
  keepCopy(table: StoredTable, signal: AbortSignal): Promise<boolean> {
    if (!isInPlace(table) || this.#copies.has(table)) return Promise.resolve(false);
    const copied = this.#inNewFolder(signal, (folder) => copyUnchanged(table, folder, signal)).then(
      (path) => {
        table.parts = table.parts.map((part) =>
          part.path === table.location.path ? { ...part, path } : part,
        );
        return true;
      },
      // Without room for a copy, the original still serves.
      () => false,
    );
    this.#copies.set(table, copied);
    return copied;
  }

  /** Whether the events that have been read would outlast the original file, once any copy has been made. */
  async holds(table: StoredTable): Promise<boolean> {
    await this.#copies.get(table);
    return !isInPlace(table);
  }

  /** A subquery of `entry` (BIGINT, from 0, in order) and stored columns, named by `storedName`. NaN is NULL. */
  relation(location: WithFriends, columns: readonly string[]): string {
    return tableRelation(this.table(location), columns);
  }

  /** The tables of an opened file: the one named, or all of them. */
  tablesAt({ friends, ...location }: WithFriends): StoredTable[] {
    return this.#unjoinedAt(location).map((own) => this.#join(own, friends));
  }

  #join(own: StoredTable, added: Location[] = []): StoredTable {
    const friends = friendsOf(own, added, ({ path, tree }) =>
      this.#tablesOf(path)?.find(
        ({ info }, _, all) => info.tree === tree || (tree === null && all.length === 1),
      ),
    );
    const members = friends.map(({ table }) => table);
    const [known, key] = [getOrInsert(this.#joined, own, () => new Map()), JSON.stringify(added)];
    const last = known.get(key);
    if (last?.members.length === members.length && members.every((member, at) => member === last.members[at]))
      return last.table;
    const table = joinTable(
      own,
      added.length > 0 ? { ...own.location, friends: added } : own.location,
      friends,
    );
    known.set(key, { members, table });
    return table;
  }

  #unjoinedAt({ path, tree }: Location): StoredTable[] {
    const tables = this.#tablesOf(path);
    if (!tables) throw new Error(`${path} has not been opened.`);
    if (tree === null) return tables;
    const named = tables.filter(({ info }) => info.tree === tree);
    if (named.length > 0) return named;
    const holds = tables[0].info.tree === null ? 'one table, which needs no name' : treeList(tables);
    throw new InputError(`${path} has no tree, sheet or array named "${tree}". It holds ${holds}.`);
  }

  /** A session from another system has paths that cannot be resolved here. */
  #tablesOf(path: string): StoredTable[] | undefined {
    return this.#files.get(path) ?? this.#files.get(resolve(path));
  }

  async #requireReadable(table: StoredTable): Promise<void> {
    const { path } = table.location;
    try {
      if (!isDeepStrictEqual(await fingerprintOf(path), table.fingerprint))
        throw new InputError(`${path} has changed since it was opened. Open it again.`);
    } catch (error) {
      if (!(await this.holds(table))) throw error;
    }
  }

  #describe(paths: readonly string[], signal?: AbortSignal): Promise<void> {
    return this.#inTurn(async () => {
      const fingerprints = new Map<string, Fingerprint>();
      for (const path of paths) {
        const fingerprint = await fingerprintOf(path);
        const known = this.#files.get(path)?.[0].fingerprint;
        if (!isDeepStrictEqual(fingerprint, known)) fingerprints.set(path, fingerprint);
      }
      if (fingerprints.size === 0) return;
      const described = await this.#inNewFolder(signal, async (folder) => {
        const files = await this.decoder.describeFiles({ paths: [...fingerprints.keys()], folder }, signal);
        if (files.every((tables) => tables.every(({ parts }) => parts.length === 0)))
          this.#emptyFolder = folder;
        return files;
      });
      [...fingerprints].forEach(([path, fingerprint], index) => {
        const tables = described[index].map((table) => ({
          ...table,
          location: { path, tree: table.info.tree },
          fingerprint,
        }));
        this.#files.set(path, tables);
      });
    });
  }

  #missing(requests: readonly ColumnRequest[]): Map<StoredTable, Set<string>> {
    const missing = new Map<StoredTable, Set<string>>();
    for (const { location, columns } of requests) {
      const table = this.table(location);
      const readable = new Set(table.info.columns.map(({ name }) => name));
      const stored = new Set(table.parts.flatMap((part) => part.columns.map(({ name }) => name)));
      for (const name of columns) {
        const friend = table.joined?.owners.get(name);
        if (!friend && !readable.has(name)) throw unknownColumn(table, name);
        if (stored.has(name)) continue;
        getOrInsert(missing, friend?.table ?? membersOf(table)[0], () => new Set()).add(friend?.name ?? name);
      }
    }
    return missing;
  }

  async #inNewFolder<T>(signal: AbortSignal | undefined, work: (folder: string) => Promise<T>): Promise<T> {
    if (signal?.aborted) throw new CancelledError();
    const folder = this.#emptyFolder ?? join(this.folder, `import-${randomBytes(6).toString('hex')}`);
    this.#emptyFolder = undefined;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const result = await work(folder);
      if (signal?.aborted) throw new CancelledError();
      return result;
    } catch (error) {
      await removeFolder(folder).catch(() => undefined);
      throw fileError(error, `Cannot store events in ${this.folder}`);
    }
  }
}

/** Lists and text are left out, as their size is not known before they are read. */
const minBytes = ({ columns, entries }: StoreInput['requests'][number]): number =>
  entries *
  sum(columns, ({ type, list }) => (list ? 0 : type.endsWith('64') ? 8 : type.endsWith('32') ? 4 : 0));

export const totalOf = ({ info, namedTotals = [] }: StoredTable, name: string): Total | undefined =>
  [...(info.totals ?? []), ...namedTotals].find((total) => total.name === name);

const treeList = (tables: StoredTable[]): string => tables.map(({ info }) => info.tree).join(', ');

function unknownColumn({ location, info }: StoredTable, name: string): InputError {
  const reason = info.unreadable.find((column) => column.name === name)?.reason;
  return new InputError(
    reason
      ? `The column "${name}" of ${location.path} cannot be read: ${reason}.`
      : `${location.path} has no column "${name}".`,
  );
}
