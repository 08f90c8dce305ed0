import { EventEmitter } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
// Loaded before any test pretends to be on another system.
import '@duckdb/node-bindings';
import { glob } from 'tinyglobby';
import { describe, expect, test, vi } from 'vitest';
import { launchEnvironment, readLaunch } from '../../../../src-main/shell/electron/launch.ts';
import { proceeds } from './mock.ts';
import { becomeReady, eventually, loadShell, newFolder, pretendToBe, startShell } from './start.ts';

const EVENTS = resolve(import.meta.dirname, '../../../fixtures/version-1/events.csv');

async function startWithWork(options) {
  const shell = await startShell(options);
  await shell.call('openFiles', { paths: [EVENTS] });
  return shell;
}

test('the page is sandboxed, stays where it is, and reaches nothing else', async () => {
  const { window, session, desktop, fetchInPage } = await startShell();
  const { preload, ...preferences } = window.options.webPreferences;
  expect(preferences).toEqual({ contextIsolation: true, sandbox: true, spellcheck: false });
  expect([preload, window.options.icon ?? preload].every(existsSync)).toBe(true);
  expect(Object.keys(desktop)).toEqual(['chooseFiles', 'chooseSavePath', 'pathOf', 'onMenu', 'onOpen']);
  expect((await fetchInPage('/')).headers.get('content-security-policy')).toContain("default-src 'none'");

  expect(proceeds(window.webContents, 'will-frame-navigate')).toBe(false);
  expect(proceeds(window.webContents, 'will-attach-webview')).toBe(false);
  expect(window.webContents.setWindowOpenHandler.mock.lastCall[0]()).toEqual({ action: 'deny' });

  const { webRequest, setPermissionRequestHandler, setPermissionCheckHandler } = session.defaultSession;
  const isCancelled = (url) => webRequest.onBeforeRequest.mock.lastCall[0]({ url }, ({ cancel }) => cancel);
  expect(['http://localhost/', 'wss://localhost/', 'file:///notes.txt'].every(isCancelled)).toBe(true);
  expect(['separatrix://app/api/events', 'blob:separatrix://app/1', 'data:,'].some(isCancelled)).toBe(false);
  const permissions = ['media', 'clipboard-read', 'openExternal', 'clipboard-sanitized-write'];
  const granted = (name) => setPermissionRequestHandler.mock.lastCall[0](null, name, (answer) => answer);
  const held = (name) => setPermissionCheckHandler.mock.lastCall[0](null, name);
  for (const isAllowed of [granted, held])
    expect(permissions.filter(isAllowed)).toEqual(['clipboard-sanitized-write']);
});

test('a start that fails says why and ends, so that it does not block the next', async () => {
  const folder = newFolder();
  writeFileSync(join(folder, 'cache'), '');
  const { app, dialog, exited } = await loadShell({ folder });
  app.emit('ready');
  await exited();
  expect(dialog.showErrorBox).toHaveBeenCalledWith(
    'Separatrix could not start',
    expect.stringContaining('cache'),
  );
});

test('an unknown instruction set is named in a dialog', async () => {
  vi.stubEnv('SEPARATRIX_ISA', 'sse9');
  const { app, dialog, exited } = await loadShell();
  app.emit('ready');
  await exited();
  expect(dialog.showErrorBox.mock.lastCall[1]).toContain('not "sse9"');
});

test('dialogs start at home where the Documents folder is out of reach', async () => {
  const loaded = await loadShell();
  const { getPath } = loaded.app;
  loaded.app.getPath = (name) => {
    if (name === 'documents') throw new Error("Failed to get 'documents' path");
    return getPath(name);
  };
  const { desktop, dialog, saveAs } = await becomeReady(loaded);
  saveAs();
  await desktop.chooseSavePath('a.separatrix');
  expect(dialog.showSaveDialog.mock.lastCall[1].defaultPath).toBe(join(homedir(), 'a.separatrix'));
});

describe('files from the system', () => {
  test('are read from paths, URLs and the command line', () => {
    const odd = resolve('a b/μ#1.separatrix');
    const argv = ['electron', '--no-sandbox', '.', 'a.root', pathToFileURL(odd).href];
    expect(readLaunch({ argv, env: {} }, false).files).toEqual([resolve('a.root'), odd]);
    expect(readLaunch({ argv: ['app', 'a.root'], env: {} }, true).files).toEqual([resolve('a.root')]);

    vi.stubEnv('ELECTRON_RUN_AS_NODE', '1');
    const env = launchEnvironment({ files: [odd], seed: 3 });
    vi.unstubAllEnvs();
    expect(env.ELECTRON_RUN_AS_NODE).toBeUndefined();
    expect(readLaunch({ argv, env }, true)).toEqual({ files: [odd], seed: 3 });
  });

  test('wait for the page, even from before the app is ready, and arrive together', async () => {
    const loaded = await loadShell({ argv: ['a.root'] });
    expect(proceeds(loaded.app, 'open-file', '/b.root')).toBe(false);
    const { app, desktop } = await becomeReady(loaded);
    await sleep(100);
    const opened = vi.fn();
    desktop.onOpen(opened);
    for (const path of ['/c.root', '/d.root']) proceeds(app, 'open-file', path);
    await eventually(() => opened.mock.calls).toEqual([
      [[resolve('a.root'), '/b.root']],
      [['/c.root', '/d.root']],
    ]);
  });

  test('go from a second start to the first, which comes to the front', async () => {
    const second = await loadShell({ argv: ['γγ.separatrix'], isFirst: false });
    second.app.emit('ready');
    await second.exited();
    expect(existsSync(join(second.folder, 'cache'))).toBe(false);

    const { app, desktop, window } = await startShell();
    const opened = vi.fn();
    desktop.onOpen(opened);
    window.minimised = true;
    app.emit('second-instance', {}, [], '/', null);
    expect([window.minimised, window.focus.mock.calls.length]).toEqual([false, 1]);
    app.emit('second-instance', {}, [], '/', second.app.requestSingleInstanceLock.mock.lastCall[0]);
    await eventually(() => opened.mock.calls).toEqual([[[resolve('γγ.separatrix')]]]);
  });

  test('wait while a crashed page loads again', async () => {
    const { app, desktop, window, answer } = await startShell();
    const [before, after] = [vi.fn(), vi.fn()];
    desktop.onOpen(before);
    answer('Reload');
    window.webContents.emit('render-process-gone', {}, { reason: 'oom' });
    proceeds(app, 'open-file', '/a.root');
    await sleep(100);
    expect(window.reload).toHaveBeenCalledOnce();
    desktop.onOpen(after);
    expect([before.mock.calls, after.mock.calls]).toEqual([[], [[['/a.root']]]]);
  });
});

describe('menus', () => {
  test('send their commands, and nothing of Electron, to the page', async () => {
    pretendToBe('linux');
    const { desktop, menuItem, shell, window, Menu } = await startShell();
    const heard = vi.fn();
    desktop.onMenu(heard);
    for (const label of ['New Session', 'Open…', 'Save', 'Save As…']) menuItem('&File', label).click();
    for (const label of ['Undo', 'Redo']) menuItem('&Edit', label).click();
    menuItem('&Help', 'Separatrix Help').click();
    expect(heard.mock.calls).toEqual(
      ['new', 'open', 'save', 'saveAs', 'undo', 'redo', 'help'].map((one) => [one]),
    );

    menuItem('&Help', 'Third-Party Licences').click();
    expect(readFileSync(shell.openPath.mock.lastCall[0], 'utf8')).toContain('SIL Open Font License');
    window.webContents.emit('context-menu', {}, { isEditable: true, selectionText: '' });
    expect(Menu.buildFromTemplate.mock.lastCall[0]).toContainEqual({ role: 'paste' });
  });

  test('list a session once it is saved, and macOS is told about it', async () => {
    pretendToBe('darwin');
    const { app, call, desktop, folder, menuItem, window } = await startWithWork();
    expect([menuItem('&File', 'Open Recent').enabled, window.edited]).toEqual([false, true]);
    const path = join(folder, 'R&D.separatrix');
    await call('saveSession', { path });
    await eventually(() => menuItem('&File', 'Open Recent').submenu.length).toBe(1);
    expect([app.addRecentDocument.mock.calls, window.represented, window.edited]).toEqual([
      [[path]],
      path,
      false,
    ]);

    await call('newSession');
    const opened = vi.fn();
    desktop.onOpen(opened);
    menuItem('&File', 'Open Recent', join(folder, 'R&&D.separatrix')).click();
    await eventually(() => opened.mock.calls).toEqual([[[path]]]);
  });
});

test('each file dialog starts where the last one ended', async () => {
  const { desktop, dialog, saveAs } = await startShell();
  const [signal, model] = [resolve('/events/signal.root'), resolve('/models/bdt.onnx')];
  dialog.showOpenDialog.mockResolvedValueOnce({ canceled: false, filePaths: [signal] });
  expect(await desktop.chooseFiles()).toEqual([signal]);
  saveAs();
  expect(await desktop.chooseSavePath('model.onnx')).toBeNull();
  saveAs(model);
  expect(await desktop.chooseSavePath('model.onnx')).toBe(model);
  expect(dialog.showSaveDialog.mock.lastCall[1].defaultPath).toBe(resolve('/events/model.onnx'));
});

test('a figure is saved where the user says, but not over the events', async () => {
  const folder = newFolder();
  const [events, figure] = [join(folder, 'events.csv'), join(folder, 'ROC.csv')];
  writeFileSync(events, readFileSync(EVENTS));
  const { call, dialog, saveAs, session } = await startShell();
  await call('openFiles', { paths: [events] });
  const download = (state) => {
    const item = Object.assign(new EventEmitter(), {
      getFilename: () => 'ROC.csv',
      setSavePath: (path) => writeFileSync(path, 'figure'),
    });
    session.defaultSession.emit('will-download', {}, item);
    item.emit('done', {}, state);
  };
  const lastError = () => dialog.showErrorBox.mock.lastCall?.join(': ');

  saveAs(figure);
  download('completed');
  await eventually(() => existsSync(figure) && readFileSync(figure, 'utf8')).toBe('figure');
  saveAs(events);
  download('completed');
  await eventually(lastError).toMatch(/^The figure was not saved: .*one of the inputs/);
  expect(readFileSync(events)).toEqual(readFileSync(EVENTS));
  expect(dialog.showSaveDialog.mock.lastCall[1].defaultPath).toBe(figure);
  download('interrupted');
  expect(lastError()).toMatch(/^The figure was not saved: Cannot write ROC.csv/);
});

test('a job shows on the taskbar and holds off sleep, until it ends', async () => {
  const { blockers, call, window } = await startWithWork();
  await call('edit', { edit: { settings: { bdt: { trees: 5000, patience: 0 } } } });
  const { id } = await call('startRun', { kind: 'train', options: { learner: 'bdt' } });
  await eventually(() => window.progress.at(-1) > 0 && window.progress.at(-1) < 1).toBe(true);
  expect([...blockers.values()]).toEqual(['prevent-app-suspension']);
  await call('cancelJob', { id });
  await eventually(() => [window.progress.at(-1), blockers.size]).toEqual([-1, 0]);
});

test('the window first fits a small screen, and asks Electron to keep its place', async () => {
  const { window } = await startShell({ screens: [{ x: 0, y: 25, width: 1280, height: 600 }] });
  expect(window.options).toMatchObject({ width: 1280, height: 600, minWidth: 1024, minHeight: 600 });
  // Without a name, Electron keeps nothing.
  expect(window.options).toMatchObject({ windowStatePersistence: true, name: expect.stringMatching(/./) });
});

describe('closing with unsaved work', () => {
  test('asks once, and stays open if cancelled or if saving fails', async () => {
    const { answer, dialog, folder, isOpen, saveAs, window } = await startWithWork();
    answer('Cancel');
    window.close();
    window.close();
    await sleep(10);
    expect(dialog.showMessageBox).toHaveBeenCalledOnce();

    answer('Save');
    saveAs();
    window.close();
    await sleep(10);

    answer('Save');
    saveAs(join(folder, 'missing', 'work.separatrix'));
    window.close();
    await eventually(() => dialog.showErrorBox.mock.lastCall?.[0]).toBe('The session was not saved');
    expect(isOpen()).toBe(true);
  });

  test('adds the extension, but never replaces a file unasked', async () => {
    const { answer, exited, folder, saveAs, window } = await startWithWork();
    writeFileSync(join(folder, 'old.separatrix'), 'old');
    answer('Save');
    saveAs(join(folder, 'old'));
    saveAs(join(folder, 'new'));
    window.close();
    await exited();
    expect(readFileSync(join(folder, 'old.separatrix'), 'utf8')).toBe('old');
    expect(readFileSync(join(folder, 'new.separatrix'), 'latin1')).toMatch(/^PK/);
  });

  test('leaves nothing to recover once it is given up', async () => {
    const { answer, exited, folder, window } = await startWithWork();
    answer("Don't Save");
    window.close();
    await exited();
    const left = await glob('cache/work-*/**', { cwd: folder });
    expect(left).toEqual([]);
  });
});
