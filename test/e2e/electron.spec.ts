import { resolve } from 'node:path';
import { _electron as electron, expect, test } from '@playwright/test';
import { electronBinary } from '../../src-main/shell/electron/binary.ts';

const executablePath = electronBinary();

test('the Electron window is sandboxed, cannot navigate, and trains in a child', async () => {
  test.skip(!executablePath, 'The Electron binary is not installed.');
  const app = await electron.launch({ executablePath, args: [resolve(import.meta.dirname, '../..')] });
  try {
    const page = await app.firstWindow();
    await expect(page).toHaveTitle(/Separatrix/);
    expect(
      await page.evaluate(() => [typeof require, typeof process, typeof window.desktop.chooseFiles]),
    ).toEqual(['undefined', 'undefined', 'function']);

    await page.evaluate(() => void location.assign('separatrix://app/elsewhere'));
    const auc = await page.evaluate(async () => {
      const call = async (name, input) =>
        (await fetch(`/api/${name}`, { method: 'POST', body: JSON.stringify(input) })).json();
      await call('openExample', {});
      return (await call('runResult', await call('startRun', { kind: 'train', options: {} }))).test.auc;
    });
    expect(auc).toBeGreaterThan(0.7);
    expect(page.url()).toBe('separatrix://app/');
  } finally {
    // Closing the window would ask about the unsaved work.
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].destroy());
    await app.close();
  }
});
