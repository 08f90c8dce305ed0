import { basename, dirname, join } from 'node:path';
import { app, type BrowserWindow, dialog, type SaveDialogOptions } from 'electron';
import { channels } from './channels.ts';

/** The system's file dialogs. Left alone each would start in Downloads, so they start where the last one ended. */
export class FileDialogs {
  readonly #window: BrowserWindow;
  // Started from a terminal, the app is in the user's working folder. From an icon, it could be anywhere.
  #folder = process.env.SEPARATRIX_LAUNCH ? process.cwd() : app.getPath('documents');

  constructor(window: BrowserWindow) {
    this.#window = window;
    // This hears only the main frame of this window, which cannot navigate.
    const { ipc, session } = window.webContents;
    ipc.handle(channels.chooseFiles, () => this.#chooseFiles());
    ipc.handle(channels.chooseSavePath, (_event, name: unknown) => this.chooseSavePath(String(name)));
    // The page saves its figures as downloads.
    session.on('will-download', (_event, item) => {
      item.setSaveDialogOptions(this.#saveOptions(item.getFilename()));
      item.once('done', (_done, state) => {
        if (state === 'completed') this.startBeside(item.getSavePath());
        if (state === 'interrupted') dialog.showErrorBox('The figure was not saved', item.getSavePath());
      });
    });
  }

  startBeside(path: string): void {
    this.#folder = dirname(path);
  }

  async chooseSavePath(suggestedName: string): Promise<string | null> {
    const { canceled, filePath } = await dialog.showSaveDialog(
      this.#window,
      this.#saveOptions(suggestedName),
    );
    if (canceled) return null;
    this.startBeside(filePath);
    return filePath;
  }

  #saveOptions(name: string): SaveDialogOptions {
    return {
      defaultPath: join(this.#folder, basename(name)),
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    };
  }

  /** With no filter, as text tables come under any extension. */
  async #chooseFiles(): Promise<string[]> {
    const { filePaths } = await dialog.showOpenDialog(this.#window, {
      defaultPath: this.#folder,
      properties: ['openFile', 'multiSelections'],
    });
    if (filePaths.length > 0) this.startBeside(filePaths[0]);
    return filePaths;
  }
}
