import { InputError } from '../../src-main/contract/errors.ts';
import { isSessionPath, SESSION_EXTENSION } from '../../src-main/contract/session.ts';
import { notices } from '../controls/notices.svelte.ts';
import { askUser } from '../controls/question.svelte.ts';
import { call, editsSettled } from '../session/client.ts';
import { chooseSavePath, openFiles } from '../session/files.svelte.ts';
import { session } from '../session/session.svelte.ts';
import { fileName } from '../theme/format.ts';
import { viewsSettled } from './remembered-views.svelte.ts';

async function write(path: string, overwrite: boolean): Promise<boolean> {
  await viewsSettled();
  if ((await call('saveSession', { path, overwrite })) === 'saved') {
    notices.say(`Saved ${fileName(path)}.`);
    return true;
  }
  const message = `${path} may have been changed by another window or program since this one opened it.`;
  const choice = await askUser('Overwrite the file?', message, ['Overwrite', 'Save as…']);
  return choice === 'Overwrite' ? write(path, true) : choice !== null && saveSessionAs();
}

/** Whether it was saved. */
export async function saveSessionAs(): Promise<boolean> {
  const path = await chooseSavePath(fileName(session.file.path ?? `analysis${SESSION_EXTENSION}`), {
    only: true,
  });
  return path !== null && write(path, true);
}

export function saveSession(): Promise<boolean> {
  return session.file.path === null ? saveSessionAs() : write(session.file.path, false);
}

export async function saveAnalysis(): Promise<void> {
  const path = await chooseSavePath('analysis.json', { only: true });
  if (path === null) return;
  await call('saveAnalysis', { path });
  notices.say(`Saved ${fileName(path)}.`);
}

/** Does something that replaces the session, once unsaved work has been saved or given up. */
export async function replaceSession(replace: () => Promise<unknown>): Promise<void> {
  await Promise.all([editsSettled(), viewsSettled()]);
  if (session.file.unsaved) {
    const choice = await askUser('Save this session first?', 'It has changes that are not saved.', [
      "Don't save",
      'Save',
    ]);
    if (choice === null || (choice === 'Save' && !(await saveSession()))) return;
  }
  await replace();
}

/** A session or analysis replaces the open one. Any other files are added to it as samples. */
export async function openPaths(paths: string[]): Promise<void> {
  const path = paths.find(isSessionPath);
  if (path === undefined) return openFiles(paths);
  if (paths.length > 1)
    throw new InputError(`Open ${fileName(path)} by itself, as it replaces the whole session.`);
  return replaceSession(() => call('openSession', { path }));
}
