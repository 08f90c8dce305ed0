import { type BrowserWindow, dialog } from 'electron';
import { channels } from './channels.ts';

/** Only this window, which can neither navigate nor hold frames, is answered. */
export function serveDialogs(window: BrowserWindow): void {
  const { ipc } = window.webContents;
  ipc.handle(channels.chooseFiles, async () => {
    const { filePaths } = await dialog.showOpenDialog(window, {
      properties: ['openFile', 'multiSelections'],
    });
    return filePaths;
  });
  ipc.handle(channels.chooseSavePath, async (_event, suggestedName: unknown) => {
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      defaultPath: String(suggestedName),
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    return canceled ? null : filePath;
  });
}
