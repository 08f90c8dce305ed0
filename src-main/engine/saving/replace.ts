// Puts another session's events and runs in the place of today's.
import { existsSync } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Analysis } from '../../contract/analysis.ts';
import { partPaths, RUNS_FOLDER, type SessionIndex } from '../../formats/session-file.ts';
import type { Engine } from '../engine.ts';
import { isInside, removeFolder } from '../workspace.ts';
import { runsOf } from './snapshot.ts';

export interface Replacement {
  /** For messages. */
  name: string;
  /** Is lent an empty folder for the session's files. */
  load(folder: string): Promise<SessionIndex>;
  onReplaced(index: SessionIndex): void;
}

/** Nothing changes until `load` has succeeded, and what it gave has been checked. */
export async function replaceSession(engine: Engine, { name, load, onReplaced }: Replacement): Promise<void> {
  const { session, queue, runs, data, folder: workspace } = engine;
  const { catalogue } = data.store;
  let unused: string[] = [];

  async function replaceFrom(folder: string): Promise<Analysis> {
    const index = await load(folder);
    const records = runsOf(index, workspace, name);
    // First, so that a review or report which is under way can order no more of them.
    runs.replaceAll([]);
    await queue.cancelAll();
    await removeFolder(join(workspace, RUNS_FOLDER));
    if (existsSync(join(folder, RUNS_FOLDER)))
      await rename(join(folder, RUNS_FOLDER), join(workspace, RUNS_FOLDER));
    await data.stopReading();

    const kept = new Set(partPaths(index.tables));
    unused = partPaths(catalogue.tables).filter((path) => isInside(workspace, path) && !kept.has(path));
    catalogue.replaceAll(index.tables);
    runs.replaceAll(records);
    engine.auto.replaceAll(index.auto);
    onReplaced(index);
    return index.analyses[0];
  }

  await session.restart(async () => {
    const folder = await mkdtemp(join(workspace, 'session-'));
    return replaceFrom(folder).catch(async (error: unknown) => {
      await removeFolder(folder);
      throw error;
    });
  });
  // Not awaited, as the caller must note the session's file before a save or an edit can follow.
  void Promise.allSettled(unused.map((path) => rm(path)));
}
