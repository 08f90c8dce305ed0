import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { emptyAnalysis, locationsOf } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';
import type { SessionApi, SessionState, Views } from '../../contract/session.ts';
import type { StoredTable } from '../../io/parquet/parts.ts';
import { readAnalysis, writeAnalysis } from '../../formats/analysis-file.ts';
import { writeAtomically } from '../../io/files/atomic-write.ts';
import type { SessionIndex } from '../../formats/session-file.ts';
import { isDropped } from '../browser-files.ts';
import type { OutputGuard } from '../output-guard.ts';
import { AUTOSAVE_NAME, discardAutosave, type Workspace } from '../workspace.ts';
import { Autosave, copyAutosave, noteRecent, recentSessions, unsavedWork } from './autosave.ts';
import { bareIndex, replaceSession, type SavedParts, snapshot } from './snapshot.ts';
import { reloadSources, sourceChanges } from './sources.ts';
import { getOrInsert } from '../../numerics/memo.ts';

interface SessionFile {
  path: string;
  stamp: string | null;
}

type Services = SavedParts & { outputs: OutputGuard };

class Conflict extends Error {}

/** Changes whenever anything replaces or writes the file. Null if there is none. */
async function stampOf(path: string): Promise<string | null> {
  const stats = await stat(path).catch(() => null);
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}

/** The session's file: saving, opening, and getting work back after a crash. */
export class Saving {
  readonly api: SessionApi;
  readonly #closing = new AbortController();
  #copying: Promise<unknown> = Promise.resolve();
  #autosave: Autosave | undefined;
  #file: SessionFile | null = null;
  #analysisPath: string | null = null;
  /** The work as it was last saved or opened. */
  #saved = '';
  #views: Views = {};
  #formEdits = 0;
  #id = randomUUID();
  #epoch = 0;
  readonly #recoveries = new Map<string, Promise<void>>();
  #lastSave: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly engine: Services,
    private readonly onChange: () => void,
  ) {
    this.api = {
      newSession: () => this.#replace('A new session', async () => bareIndex(engine, [emptyAnalysis()])),
      openSession: ({ path }) => this.#open(resolve(path)),
      saveSession: ({ path, overwrite }) => this.#inTurn(() => this.#save(resolve(path), overwrite)),
      saveAnalysis: async ({ path }) => {
        await engine.outputs.check([path], { saves: 'analysis' });
        return writeAnalysis(resolve(path), engine.session.analysis);
      },
      earlierSessions: async () => ({ recent: await recentSessions(), unsaved: await unsavedWork() }),
      recoverUnsaved: ({ id }) => this.#recoverOnce(id),
      discardUnsaved: async ({ id }) => discardAutosave(await unsavedWorkspace(id)),
      sourceChanges: () => sourceChanges(engine),
      reloadSources: async ({ moved }) => {
        await reloadSources(engine, moved);
        this.#epoch++;
        onChange();
      },
      rememberViews: async ({ session, views, isWork }) => {
        if (session !== this.#id) return;
        this.#views = views;
        if (isWork) {
          this.#formEdits++;
          onChange();
        } else this.changed();
      },
    };
  }

  get state(): SessionState {
    const { session, runs } = this.engine;
    const isEmpty = session.analysis.samples.length === 0 && runs.records.length === 0;
    return {
      id: this.#id,
      path: this.#file?.path ?? null,
      unsaved: !isEmpty && this.#work() !== this.#saved,
      epoch: this.#epoch,
      views: this.#views,
    };
  }

  /** The files that the work came from, or is saved in. */
  get openFiles(): Record<'session' | 'analysis', string | null> {
    return { session: this.#file?.path ?? null, analysis: this.#analysisPath };
  }

  /** For the app. A command's work can be had again by running it again. */
  startAutosaving(): void {
    const index = (): SessionIndex => ({ ...snapshot(this.engine, this.#views), path: this.#file?.path });
    this.#autosave = new Autosave(this.engine.folder, () => (this.state.unsaved ? index() : null));
  }

  changed(): void {
    if (!this.#autosave) return;
    this.#autosave.schedule();
    this.#copyParquetFiles();
  }

  /** Whether the workspace now holds the only copy of some work. */
  async close(): Promise<boolean> {
    const autosave = this.#autosave;
    this.#autosave = undefined;
    this.#closing.abort();
    await this.#copying;
    await autosave?.write();
    return autosave !== undefined && this.state.unsaved;
  }

  /** Only the app does this. A command ends before its files can move, and should not pay for a copy. */
  #copyParquetFiles(): void {
    const { session, data, folder } = this.engine;
    const { catalogue } = data.store;
    const paths = new Set(locationsOf(session.analysis).map(({ path }) => path));
    const tables = catalogue.tables.filter(
      ({ location: { path } }) => paths.has(path) && !isDropped(folder, path),
    );
    const copy = async (table: StoredTable): Promise<void> => {
      if (await catalogue.keepCopy(table, this.#closing.signal)) this.#autosave?.schedule();
    };
    this.#copying = Promise.all([this.#copying, ...tables.map(copy)]).then(() => undefined);
  }

  #work(): string {
    const { session, runs, auto } = this.engine;
    const progress = runs.records.map(({ id, state, points, sources }) => [
      id,
      sources,
      state === 'done' || points.length,
    ]);
    return JSON.stringify([session.analysis, progress, auto.accounts, this.#epoch, this.#formEdits]);
  }

  /** `load` is lent an empty folder for the session's files. */
  #replace(name: string, load: (folder: string) => Promise<SessionIndex>): Promise<void> {
    const saved = this.#lastSave;
    const loadOnceSaved = (folder: string): Promise<SessionIndex> => saved.then(() => load(folder));
    return replaceSession(this.engine, name, loadOnceSaved, ({ views }) => {
      this.#views = views;
      this.#id = randomUUID();
      this.#file = null;
      this.#analysisPath = null;
      this.#epoch++;
    });
  }

  async #open(path: string): Promise<void> {
    const { data, queue, folder: workspace } = this.engine;
    // A browser sends a copy of a dropped file, and does not say where it came from.
    const isCopy = isDropped(workspace, path);
    if (path.toLowerCase().endsWith('.json')) {
      if (isCopy)
        throw new InputError(
          `${basename(path)} cannot be dropped here, as an analysis finds its events from its own folder. Use Open to choose it.`,
        );
      await this.#replace(path, async () => {
        const analysis = await readAnalysis(path);
        await data.check(analysis);
        return bareIndex(this.engine, [analysis]);
      });
      this.#analysisPath = path;
      return;
    }
    const stamp = await stampOf(path);
    await this.#replace(path, (folder) =>
      queue.inChild({ title: 'Opening the session', lane: 'import' }, 'unpackSession', { path, folder }),
    );
    await this.#markSaved(isCopy ? null : { path, stamp }, this.#work());
  }

  /** A save follows the edits, opens and saves that were asked for before it. */
  #inTurn<T>(save: () => Promise<T>): Promise<T> {
    const saved = Promise.all([this.#lastSave, this.engine.session.settled()]).then(save);
    this.#lastSave = saved.catch(() => undefined);
    return saved;
  }

  async #save(path: string, overwrite: boolean): Promise<'saved' | 'conflict'> {
    const { data, outputs, queue, folder: workspace } = this.engine;
    await outputs.check([path], { saves: 'session' });
    await this.#copying;
    const [index, work] = [snapshot(this.engine, this.#views), this.#work()];
    // A Parquet file of which there is no copy must still be as it was.
    await data.store.catalogue.store(index.tables.map(({ location }) => ({ location, columns: [] })));
    try {
      const stamp = await writeAtomically(path, async (partial) => {
        await queue.inChild({ title: 'Saving the session', lane: 'import' }, 'packSession', {
          index,
          workspace,
          path: partial,
        });
        const [own, present] = await Promise.all([stampOf(partial), stampOf(path)]);
        if (!overwrite && present !== null && this.#file?.path === path && present !== this.#file.stamp)
          throw new Conflict();
        return own;
      });
      await this.#markSaved({ path, stamp }, work);
      return 'saved';
    } catch (error) {
      if (error instanceof Conflict) return 'conflict';
      throw error;
    }
  }

  async #markSaved(file: SessionFile | null, work: string): Promise<void> {
    this.#file = file;
    this.#saved = work;
    this.onChange();
    if (file) await noteRecent(file.path);
  }

  /** A second order joins the first, which removes the files that it would read. */
  #recoverOnce(id: string): Promise<void> {
    return getOrInsert(this.#recoveries, id, () =>
      this.#recover(id).finally(() => this.#recoveries.delete(id)),
    );
  }

  async #recover(id: string): Promise<void> {
    const abandoned = await unsavedWorkspace(id);
    let path: string | null | undefined;
    await this.#replace('The autosaved session', async (folder) => {
      const index = await copyAutosave(abandoned.folder, folder);
      ({ path } = index);
      return index;
    });
    // With no stamp, saving over that file asks first, as it may have moved on since the crash.
    this.#file = path ? { path, stamp: null } : null;
    this.onChange();
    await this.#autosave?.write();
    if (existsSync(join(this.engine.folder, AUTOSAVE_NAME))) await discardAutosave(abandoned);
  }
}

async function unsavedWorkspace(id: string): Promise<Workspace> {
  const work = (await unsavedWork()).find((candidate) => candidate.id === id);
  if (!work)
    throw new InputError('That unsaved work is no longer there. Another window may have recovered it.');
  return work;
}
