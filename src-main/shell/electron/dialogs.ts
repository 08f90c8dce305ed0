import { randomUUID } from 'node:crypto';
import { copyFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { app, type BrowserWindow, dialog } from 'electron';
import { toFailure } from '../../contract/errors.ts';
import type { Engine } from '../../engine/engine.ts';
import { writeAtomically } from '../../io/files/atomic-write.ts';
import { channels } from '../../contract/bridge.ts';
import { removeFile } from '../../io/files/held-files.ts';

function firstFolder(): string {
  // Started from a terminal, the app is in the user's working folder. From an icon, it could be anywhere.
  if (process.env.SEPARATRIX_LAUNCH) return process.cwd();
  try {
    return app.getPath('documents');
  } catch {
    // It has been redirected to a share that is out of reach.
    return homedir();
  }
}

/** The system's file dialogs. Left alone each would start in Downloads, so they start where the last one ended. */
export class FileDialogs {
  #folder = firstFolder();

  constructor(
    private readonly window: BrowserWindow,
    engine: Engine,
  ) {
    // This hears only the main frame of this window, which cannot navigate.
    const { ipc, session } = window.webContents;
    ipc.handle(channels.chooseFiles, (_event, folders: unknown) => this.#chooseFiles(folders === true));
    ipc.handle(channels.chooseSavePath, (_event, name: unknown) => this.chooseSavePath(String(name)));
    // The page saves its figures as downloads. They come to the workspace first, as a download would replace any file.
    session.on('will-download', (_event, item) => {
      const staged = join(engine.folder, `figure-${randomUUID()}`);
      item.setSavePath(staged);
      item.once('done', (_done, state) => {
        const name = item.getFilename();
        const fail = (cause: string): void => dialog.showErrorBox('The figure was not saved', cause);
        if (state === 'interrupted') fail(`Cannot write ${name} in ${engine.folder}.`);
        if (state !== 'completed') return;
        this.#saveFigure(engine, staged, name).catch((error: unknown) => fail(toFailure(error).message));
      });
    });
  }

  startBeside(path: string): void {
    this.#folder = dirname(path);
  }

  async chooseSavePath(suggestedName: string): Promise<string | null> {
    const { canceled, filePath } = await dialog.showSaveDialog(this.window, {
      defaultPath: join(this.#folder, basename(suggestedName)),
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    if (canceled) return null;
    this.startBeside(filePath);
    return filePath;
  }

  async #saveFigure({ outputs }: Engine, staged: string, name: string): Promise<void> {
    try {
      const path = await this.chooseSavePath(name);
      if (path === null) return;
      await outputs.check([path]);
      await writeAtomically(path, (partial) => copyFile(staged, partial));
    } finally {
      await removeFile(staged);
    }
  }

  /** With no filter, as text tables come under any extension. Only on macOS can one dialog take both files and folders. */
  async #chooseFiles(folders: boolean): Promise<string[]> {
    const { filePaths } = await dialog.showOpenDialog(this.window, {
      defaultPath: this.#folder,
      properties: folders
        ? ['openDirectory', 'createDirectory', 'multiSelections']
        : ['openFile', 'multiSelections'],
    });
    if (filePaths.length > 0) this.startBeside(filePaths[0]);
    return filePaths;
  }
}
