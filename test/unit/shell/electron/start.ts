import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { mockElectron } from './mock.ts';

// Each start loads the engine afresh, which listens for the process's exit.
process.setMaxListeners(0);

export const eventually = (value) => expect.poll(value, { timeout: 60_000, interval: 10 });

export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'separatrix-shell-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function pretendToBe(platform) {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  onTestFinished(() => Object.defineProperty(process, 'platform', { value: real }));
}

/** Loads the shell's entry and its preload as Electron would, over the real engine. It is not yet ready. */
export async function loadShell({ folder = newFolder(), argv = [], ...system } = {}) {
  const mock = mockElectron({ folder, ...system });
  const { app, BrowserWindow, contextBridge } = mock.electron;
  vi.resetModules();
  vi.doMock('electron', () => mock.electron);
  vi.stubEnv('SEPARATRIX_CACHE', join(folder, 'cache'));
  process.argv = ['separatrix-app', ...argv];
  await import('../../../../src-main/shell/electron/main.ts');
  await import('../../../../src-main/shell/electron/preload.ts');

  const exited = () => eventually(() => app.exit.mock.calls.length).toBe(1);
  onTestFinished(async () => {
    BrowserWindow.getAllWindows().forEach((window) => window.destroy());
    app.quit();
    await exited();
    vi.unstubAllEnvs();
  });
  const desktop = contextBridge.exposeInMainWorld.mock.lastCall[1];
  return { ...mock, ...mock.electron, folder, desktop, exited };
}

export async function becomeReady(shell) {
  const { app, BrowserWindow, Menu, dialog, fetchInPage } = shell;
  app.emit('ready');
  await eventually(
    () => BrowserWindow.getAllWindows()[0]?.shown && Menu.setApplicationMenu.mock.lastCall[0],
  ).toBeTruthy();
  return {
    ...shell,
    window: BrowserWindow.getAllWindows()[0],
    isOpen: () => BrowserWindow.getAllWindows().length > 0,
    async call(name, input = {}) {
      const response = await fetchInPage(`/api/${name}`, { method: 'POST', body: JSON.stringify(input) });
      const answer = await response.json();
      expect(response.ok, answer?.message).toBe(true);
      return answer;
    },
    /** The item that these labels, or roles, lead to. */
    menuItem: (...labels) =>
      labels.reduce(({ submenu }, wanted) => submenu.find(({ label, role }) => (label ?? role) === wanted), {
        submenu: Menu.setApplicationMenu.mock.lastCall[0].items,
      }),
    /** Presses this button of the next question. */
    answer: (button) =>
      dialog.showMessageBox.mockImplementationOnce(async (_window, { buttons }) => {
        expect(buttons).toContain(button);
        return { response: buttons.indexOf(button) };
      }),
    /** Gives the next save dialog this path, or cancels it. */
    saveAs: (filePath = '') => dialog.showSaveDialog.mockResolvedValueOnce({ canceled: !filePath, filePath }),
  };
}

export const startShell = async (options) => becomeReady(await loadShell(options));
