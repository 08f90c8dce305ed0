import { existsSync } from 'node:fs';
import { type BrowserWindow, dialog } from 'electron';
import { toFailure } from '../../contract/errors.ts';
import { SESSION_EXTENSION } from '../../contract/session.ts';
import type { Engine } from '../../engine/engine.ts';
import type { FileDialogs } from './dialogs.ts';

async function chooseSessionPath(dialogs: FileDialogs, suggestedName: string): Promise<string | null> {
  const chosen = await dialogs.chooseSavePath(suggestedName);
  if (chosen === null || chosen.toLowerCase().endsWith(SESSION_EXTENSION)) return chosen;
  // A session opens by its extension, but the dialog has asked about replacing only the name that was typed.
  const path = chosen + SESSION_EXTENSION;
  return existsSync(path) ? chooseSessionPath(dialogs, path) : path;
}

async function save({ api, state }: Engine, dialogs: FileDialogs): Promise<boolean> {
  const { path } = state.session;
  if (path !== null && (await api.saveSession({ path, overwrite: false })) === 'saved') return true;
  // It has no file yet, or something else has written its file since.
  const chosen = await chooseSessionPath(dialogs, path ?? `analysis${SESSION_EXTENSION}`);
  return chosen !== null && (await api.saveSession({ path: chosen, overwrite: true })) === 'saved';
}

async function mayClose(window: BrowserWindow, engine: Engine, dialogs: FileDialogs): Promise<boolean> {
  const [job] = engine.queue.statuses;
  const ask = async (message: string, choices: string[]): Promise<string | undefined> => {
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      message,
      detail: job ? `Closing stops "${job.title}".` : '',
      buttons: [...choices, 'Cancel'],
      defaultId: 0,
      cancelId: choices.length,
      noLink: true,
    });
    return choices[response];
  };
  if (!engine.state.session.unsaved) return (await ask('A job is still running.', ['Close'])) !== undefined;
  const choice = await ask('Save this session before closing?', ['Save', "Don't Save"]);
  if (choice === 'Save') return save(engine, dialogs);
  // Work that was given up must not be offered for recovery.
  if (choice !== undefined) await engine.api.newSession({});
  return choice !== undefined;
}

export function askBeforeClosing(window: BrowserWindow, engine: Engine, dialogs: FileDialogs): void {
  let isAsking = false;
  window.on('close', (event) => {
    if (!isAsking && !engine.state.session.unsaved && engine.queue.statuses.length === 0) return;
    event.preventDefault();
    if (isAsking) return;
    isAsking = true;
    mayClose(window, engine, dialogs)
      .then((may) => may && window.destroy())
      .catch((error: unknown) => dialog.showErrorBox('The session was not saved', toFailure(error).message))
      .finally(() => (isAsking = false));
  });
}
