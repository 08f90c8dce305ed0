import { open, type FileHandle } from 'node:fs/promises';
import { fileError, InputError } from '../../contract/errors.ts';
import type { TableInfo } from '../../contract/sources.ts';
import { checkTableCount } from '../limits.ts';
import type { Reader } from '../batch.ts';
import { Refusal } from './cursor.ts';
import { RootFile, type Key } from './file.ts';
import { isNtuple, openNtuple } from './ntuple/ntuple.ts';
import { readBatches, type Column, type Table } from './table.ts';
import { histogramTotals, treeTotals } from './totals.ts';
import { readStreamers, type Streamers } from './tree/streamers.ts';
import { isTree, openTree } from './tree/tree.ts';

const LISTED_OBJECTS = 8;

function summarise(contents: Map<string, Key>): string {
  if (contents.size === 0) return 'it is empty';
  const listed = [...contents].slice(0, LISTED_OBJECTS).map(([path, key]) => `${path} (${key.className})`);
  const more = contents.size > LISTED_OBJECTS ? ` and ${contents.size - LISTED_OBJECTS} more objects` : '';
  return `it holds no TTree or RNTuple of events, only ${listed.join(', ')}${more}`;
}

/** By path, a way to open each table. */
async function findTables(
  file: RootFile,
  contents = file.contents(),
): Promise<Map<string, () => Promise<Table>>> {
  const tables = new Map<string, () => Promise<Table>>();
  let streamers: Streamers | undefined;
  for (const [path, key] of contents) {
    if (isNtuple(key.className)) tables.set(path, () => openNtuple(file, key));
    else {
      const known = (streamers ??= await readStreamers(file));
      if (isTree(key.className, known)) tables.set(path, () => openTree(file, key, known));
    }
  }
  if (tables.size === 0) throw new Refusal(summarise(contents));
  return tables;
}

function findColumns(table: Table, tree: string, names: readonly string[]): Column[] {
  const byName = new Map(table.columns.map((column) => [column.name, column]));
  return names.map((name) => {
    const column = byName.get(name);
    if (column) return column;
    const reason = table.unreadable.find((column) => column.name === name)?.reason;
    throw new Refusal(reason ? `"${name}" of ${tree} is unreadable: ${reason}` : `${tree} has no "${name}"`);
  });
}

const explain = (error: unknown, path: string): unknown =>
  error instanceof Refusal
    ? new InputError(`Cannot read ${path}: ${error.message}.`)
    : fileError(error, `Cannot read ${path}`);

export const rootReader: Reader = {
  async describe(path) {
    let handle: FileHandle | undefined;
    try {
      handle = await open(path);
      const described: TableInfo[] = [];
      const file = new RootFile(handle, (await handle.stat()).size);
      const contents = file.contents();
      const tables = await findTables(file, contents);
      checkTableCount(path, tables.size);
      const totals = await histogramTotals(file, contents);
      for (const [tree, openTable] of tables) {
        const table = await openTable();
        const { entries, weight, columns, unreadable } = table;
        totals.push(...(await treeTotals(tree, table)));
        const infos = columns.map(({ name, type, list }) => ({ name, type, list }));
        described.push({
          tree,
          entries,
          columns: infos,
          unreadable,
          ...(weight !== undefined && { weight }),
        });
      }
      return totals.length > 0 ? described.map((info) => ({ ...info, totals })) : described;
    } catch (error) {
      throw explain(error, path);
    } finally {
      await handle?.close();
    }
  },

  async *read({ path, tree }, names) {
    let handle: FileHandle | undefined;
    try {
      handle = await open(path);
      const tables = await findTables(new RootFile(handle, (await handle.stat()).size));
      const trees = [...tables.keys()];
      const chosen = tree ?? (trees.length === 1 ? trees[0] : '');
      const table = await tables.get(chosen)?.();
      if (!table) throw new Refusal(`${tree ? `it has no "${tree}"; ` : ''}choose among ${trees.join(', ')}`);
      yield* readBatches(table.entries, findColumns(table, chosen, names));
    } catch (error) {
      throw explain(error, path);
    } finally {
      await handle?.close();
    }
  },
};
