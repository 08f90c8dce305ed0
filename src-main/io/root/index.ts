import { fstatSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Location, TableInfo, Total } from '../../contract/sources.ts';
import { checkTableCount } from '../limits.ts';
import type { Batch } from '../batch.ts';
import { readError, Refusal } from '../refusal.ts';
import { RootFile, type Key } from './file.ts';
import { isNtuple, openNtuple } from './ntuple/ntuple.ts';
import { readBatches, type Column, type RootTable } from './table.ts';
import { histogramTotals, namedTotal, treeTotals } from './totals.ts';
import { readStreamers, type Streamers } from './tree/streamers.ts';
import { isTree, openTree } from './tree/tree.ts';

const LISTED_OBJECTS = 8;

function summarise(contents: Map<string, Key>): string {
  if (contents.size === 0) return 'it is empty';
  const listed = [...contents].slice(0, LISTED_OBJECTS).map(([path, key]) => `${path} (${key.className})`);
  const more = contents.size > LISTED_OBJECTS ? ` and ${contents.size - LISTED_OBJECTS} more objects` : '';
  return `it holds no TTree or RNTuple of events, only ${listed.join(', ')}${more}`;
}

/** Of the trees' records in a file that is kept open. Once read, they take several times as much. */
const MAX_KEPT_BYTES = 2 ** 23;

/** By path, a way to open each table. Those that fit in `room` bytes are opened only once. */
async function findTables(
  file: RootFile,
  contents: Map<string, Key>,
  room: number,
): Promise<Map<string, () => Promise<RootTable>>> {
  const tables = new Map<string, () => Promise<RootTable>>();
  let streamers: Streamers | undefined;
  for (const [path, key] of contents) {
    if (isNtuple(key.className)) tables.set(path, () => openNtuple(file, key));
    else {
      const known = (streamers ??= await readStreamers(file));
      if (!isTree(key.className, known)) continue;
      let table: Promise<RootTable> | undefined;
      const read = (): Promise<RootTable> => openTree(file, key, known);
      tables.set(path, (room -= key.objectSize) > 0 ? () => (table ??= read()) : read);
    }
  }
  if (tables.size === 0) throw new Refusal(summarise(contents));
  return tables;
}

interface OpenFile {
  file: RootFile;
  contents: Map<string, Key>;
  tables: Map<string, () => Promise<RootTable>>;
  close(): Promise<void> | void;
}

async function openAnew(path: string, room: number): Promise<OpenFile> {
  const handle = await open(path);
  try {
    const file = new RootFile(handle, fstatSync(handle.fd).size);
    const contents = file.contents();
    return { file, contents, tables: await findTables(file, contents, room), close: () => handle.close() };
  } catch (error) {
    await handle.close();
    throw error;
  }
}

const kept = new Map<string, { opened?: Promise<OpenFile> }>();

async function openFile(path: string): Promise<OpenFile> {
  const shared = kept.get(path);
  if (!shared) return openAnew(path, 0);
  return { ...(await (shared.opened ??= openAnew(path, MAX_KEPT_BYTES))), close: () => undefined };
}

/** Whatever reads this file during the work shares one opening of it, which costs more than a small tree's events. */
export async function keepingOpen<T>(path: string, work: () => Promise<T>): Promise<T> {
  const shared: { opened?: Promise<OpenFile> } = {};
  kept.set(path, shared);
  try {
    return await work();
  } finally {
    kept.delete(path);
    // A failure to open it has gone to its readers.
    await (await shared.opened?.catch(() => undefined))?.close();
  }
}

function findColumns(table: RootTable, tree: string, names: readonly string[]): Column[] {
  const byName = new Map(table.columns.map((column) => [column.name, column]));
  return names.map((name) => {
    const column = byName.get(name);
    if (column) return column;
    const reason = table.unreadable.find((column) => column.name === name)?.reason;
    throw new Refusal(reason ? `"${name}" of ${tree} is unreadable: ${reason}` : `${tree} has no "${name}"`);
  });
}

/** ROOT would look in the working folder, but that has nothing to do with the file. */
const friendPath = (own: string, saved: string): string =>
  saved ? resolve(dirname(own), saved.replace(/^file:(\/\/)?/, '')) : resolve(own);

/** A ROOT file's columns are decoded only when they are wanted. */
export const rootReader = {
  /** The tables in the file. Where there are none, the error says what the file does hold. */
  async describe(path: string): Promise<TableInfo[]> {
    let opened;
    try {
      const { file, contents, tables } = (opened = await openFile(path));
      const described: TableInfo[] = [];
      checkTableCount(tables.size);
      const totals = await histogramTotals(file, contents);
      for (const [tree, openTable] of tables) {
        const table = await openTable();
        totals.push(...(await treeTotals(tree, table)));
        const columns = table.columns.map(({ name, type, list, width, path }) => ({
          name,
          type,
          list,
          ...(width && { width }),
          ...(path && { path }),
        }));
        const friends = table.friends?.map((friend) => ({ ...friend, path: friendPath(path, friend.path) }));
        described.push({ tree, ...table, columns, ...(friends && { friends }) });
      }
      return totals.length > 0 ? described.map((info) => ({ ...info, totals })) : described;
    } catch (error) {
      throw readError(error, path);
    } finally {
      await opened?.close();
    }
  },

  /** The totals of these names, which `describe` lists only if they are usual. */
  async totals(path: string, names: readonly string[]): Promise<Total[]> {
    let opened;
    try {
      const { file, contents, tables } = (opened = await openFile(path));
      const totals: Total[] = [];
      for (const name of names) totals.push(await namedTotal(file, contents, tables, name));
      return totals;
    } catch (error) {
      throw readError(error, path);
    } finally {
      await opened?.close();
    }
  },

  async *read({ path, tree }: Location, names: readonly string[]): AsyncGenerator<Batch> {
    let opened;
    try {
      const { tables } = (opened = await openFile(path));
      const trees = [...tables.keys()];
      const chosen = tree ?? (trees.length === 1 ? trees[0] : '');
      const table = await tables.get(chosen)?.();
      if (!table) throw new Refusal(`${tree ? `it has no "${tree}"; ` : ''}choose among ${trees.join(', ')}`);
      yield* readBatches(table.entries, findColumns(table, chosen, names));
    } catch (error) {
      throw readError(error, path);
    } finally {
      await opened?.close();
    }
  },
};
