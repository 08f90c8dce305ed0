import { type BrowserWindow, dialog } from 'electron';
import { toFailure } from '../../contract/errors.ts';
import { SESSION_EXTENSION } from '../../contract/session.ts';
import type { Engine } from '../../engine/engine.ts';
import { channels } from './channels.ts';

async function chooseSavePath(window: BrowserWindow, defaultPath: string): Promise<string | null> {
  const properties = ['createDirectory', 'showOverwriteConfirmation'] as const;
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath,
    properties: [...properties],
  });
  return canceled ? null : filePath;
}

/** Only this window, which can neither navigate nor hold frames, is answered. */
export function serveDialogs(window: BrowserWindow): void {
  const { ipc } = window.webContents;
  ipc.handle(channels.chooseFiles, async () => {
    const { filePaths } = await dialog.showOpenDialog(window, {
      properties: ['openFile', 'multiSelections'],
    });
    return filePaths;
  });
  ipc.handle(channels.chooseSavePath, (_event, suggestedName: unknown) =>
    chooseSavePath(window, String(suggestedName)),
  );
}

/** Whether the window may close: the work has been saved, or given up. */
async function settleUnsaved(window: BrowserWindow, { api, state }: Engine): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'question',
    message: 'Save this session before closing?',
    buttons: ['Save', "Don't Save", 'Cancel'],
    cancelId: 2,
  });
  if (response === 2) return false;
  if (response === 1) return api.newSession({}).then(() => true);
  const { path } = state.session;
  if (path !== null && (await api.saveSession({ path, overwrite: false })) === 'saved') return true;
  // It has no file yet, or something else has written its file since.
  const chosen = await chooseSavePath(window, path ?? `analysis${SESSION_EXTENSION}`);
  return chosen !== null && (await api.saveSession({ path: chosen, overwrite: true })) === 'saved';
}

export function askBeforeClosing(window: BrowserWindow, engine: Engine): void {
  window.on('close', (event) => {
    if (!engine.state.session.unsaved) return;
    event.preventDefault();
    settleUnsaved(window, engine).then(
      (isSettled) => isSettled && window.destroy(),
      (error: unknown) => dialog.showErrorBox('The session was not saved', toFailure(error).message),
    );
  });
}
