// The original files of a session, which may have changed or moved since their events were read.
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { locationsOf, sourcesOf } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';
import { isNetworkPath, type SourceChange } from '../../contract/session.ts';
import type { ColumnStore } from '../../store/queries.ts';
import { fingerprintOf } from '../../io/files/find.ts';
import { type Origin, originOf, type StoredTable } from '../../io/parquet/parts.ts';
import { membersOf } from '../../store/joined.ts';
import { hasSameEvents } from '../../store/same-events.ts';
import { withPaths } from '../../formats/analysis-file.ts';
import type { Workbench } from '../chosen-cut.ts';

export async function sourceChanges({ session, data }: Workbench): Promise<SourceChange[]> {
  const { catalogue } = data.store;
  const tables = sourcesOf(session.analysis).flatMap((source) => membersOf(catalogue.table(source)));
  const known = new Map(tables.map((table) => [table.location.path, table]));
  const named = new Set(locationsOf(session.analysis).map(({ path }) => path));
  const changes = [...known].map(async ([path, table]): Promise<SourceChange[]> => {
    if (isNetworkPath(path)) return [];
    const now = await fingerprintOf(path).catch(() => null);
    // A saved friend cannot be pointed elsewhere. It is looked for again when its tree has been found.
    if (isDeepStrictEqual(now, table.fingerprint) || (!now && !named.has(path))) return [];
    const change = now ? 'changed' : 'missing';
    return [(await catalogue.holds(table)) ? { path, change } : { path, change, isNeeded: true }];
  });
  return (await Promise.all(changes)).flat();
}

/** A table that was read afresh, and holds the events that it held `before`, leaves their runs fresh. */
async function keepOrigins(
  store: ColumnStore,
  before: StoredTable[],
  newPaths: Map<string, string>,
): Promise<void> {
  const { catalogue } = store;
  const origins = new Map<StoredTable, Origin>();
  for (const old of before) {
    const path = newPaths.get(old.location.path) ?? old.location.path;
    const now = catalogue.tables.find(
      ({ location }) => location.path === path && location.tree === old.location.tree,
    );
    if (now && now !== old && (await hasSameEvents(catalogue, await store.database(), old, now)))
      origins.set(now, originOf(old));
  }
  // They are new objects, as what is known of a table is remembered by its identity.
  catalogue.replaceAll(
    catalogue.tables.map((table) => (origins.has(table) ? { ...table, origin: origins.get(table) } : table)),
  );
}

/** If the analysis cannot work on the files as they are now, it keeps the events that it had. */
export async function reloadSources(bench: Workbench, moved: { from: string; to: string }[]): Promise<void> {
  const { session, data } = bench;
  const { catalogue } = data.store;
  const newPaths = new Map(moved.map(({ from, to }) => [from, resolve(to)]));
  const stray = moved.find(({ from }) => !locationsOf(session.analysis).some(({ path }) => path === from));
  if (stray) throw new InputError(`The analysis does not read ${stray.from}.`);
  const changed = (await sourceChanges(bench)).filter(
    ({ path, change }) => change === 'changed' && !newPaths.has(path),
  );
  await session.change(async (analysis) => {
    const before = catalogue.tables;
    const reloaded = withPaths(analysis, (path) => newPaths.get(path) ?? path);
    try {
      await catalogue.expand([...changed.map(({ path }) => path), ...newPaths.values()]);
      await data.check(reloaded);
      await keepOrigins(data.store, before, newPaths);
      return reloaded;
    } catch (error) {
      catalogue.replaceAll(before);
      throw error;
    }
  });
}
