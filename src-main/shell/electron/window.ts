import { BrowserWindow, dialog, powerSaveBlocker, screen } from 'electron';
import type { JobStatus } from '../../contract/api.ts';
import { builtFile, installedFile } from '../../engine/install.ts';

/** The session lives in the main process, so a page that has crashed loses nothing by loading again. */
async function offerReload(window: BrowserWindow): Promise<void> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: 'The window stopped unexpectedly.',
    detail: 'Your work is safe, and jobs are still running.',
    buttons: ['Reload', 'Close'],
    cancelId: 0,
  });
  if (response === 0) window.reload();
  else window.close();
}

/** It shows itself once its page has loaded. */
export function createWindow(): BrowserWindow {
  const { width, height } = screen.getPrimaryDisplay().workArea;
  const window = new BrowserWindow({
    // Under this name Electron keeps where the window was left, and fits it to today's screens.
    name: 'main',
    windowStatePersistence: true,
    width: Math.min(1440, width),
    height: Math.min(900, height),
    minWidth: Math.min(1024, width),
    minHeight: Math.min(640, height),
    show: false,
    // Elsewhere the executable carries its icon.
    ...(process.platform === 'linux' && { icon: installedFile('resources/icons/256x256.png') }),
    webPreferences: {
      preload: builtFile('preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      spellcheck: false,
    },
  });
  window.webContents.once('did-finish-load', () => window.show());
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit') void offerReload(window);
  });
  return window;
}

export function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.focus();
}

const NO_BAR = -1;
const INDETERMINATE = 2;

/** Gives a function that shows the oldest running job on the dock or taskbar, and holds off sleep meanwhile. */
export function activityOf(window: BrowserWindow): (jobs: JobStatus[]) => void {
  let blocker: number | undefined;
  return (jobs) => {
    const running = jobs.find(({ queued }) => !queued);
    window.setProgressBar(running ? (running.fraction ?? INDETERMINATE) : NO_BAR);
    if (jobs.length > 0) {
      // The screen may still turn off.
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  };
}
