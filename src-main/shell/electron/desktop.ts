import { app, type BrowserWindow } from 'electron';
import type { Engine } from '../../engine/engine.ts';
import { askBeforeClosing } from './closing.ts';
import { FileDialogs } from './dialogs.ts';
import type { Inbox } from './inbox.ts';
import { installContextMenu, installMenu } from './menu.ts';
import { activityOf } from './window.ts';

/** Ties the window to the system: its menus, its dialogs and its place on the dock or taskbar. */
export function joinDesktop(window: BrowserWindow, engine: Engine, inbox: Inbox): void {
  const dialogs = new FileDialogs(window, engine);
  const showActivity = activityOf(window);
  askBeforeClosing(window, engine, dialogs);
  installContextMenu(window);
  inbox.deliverTo(window.webContents);

  async function showFile(path: string | null): Promise<void> {
    if (process.platform === 'darwin') window.setRepresentedFilename(path ?? '');
    if (path !== null) {
      dialogs.startBeside(path);
      if (process.platform !== 'linux') app.addRecentDocument(path);
    }
    // The engine may not have listed it yet.
    const { recent } = await engine.api.earlierSessions({});
    installMenu(window, inbox, [...new Set(path === null ? recent : [path, ...recent])]);
  }

  let shownPath: string | null | undefined;
  const stopListening = engine.listen((event) => {
    if (event.type === 'jobs') showActivity(event.jobs);
    if (event.type !== 'state') return;
    const { path, unsaved } = event.state.session;
    if (process.platform === 'darwin') window.setDocumentEdited(unsaved);
    if (path !== shownPath) void showFile(path);
    shownPath = path;
  });
  window.on('closed', stopListening);
}
