// The smoke test of the real Electron: the installed binary, or the unpacked app that SEPARATRIX_APP names.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { flipFuses, FuseV1Options, FuseVersion } from '@electron/fuses';
import { _electron as electron, expect, test as base } from '@playwright/test';
import { electronBinary } from '../../src-main/shell/electron/launch.ts';

const PROJECT = resolve(import.meta.dirname, '../..');
const fixture = (path) => join(PROJECT, 'test/fixtures', path);
const EVENTS = fixture('version-1/events.csv');

const packaged = process.env.SEPARATRIX_APP && resolve(process.env.SEPARATRIX_APP);
const [EXECUTABLE, COMMAND] = {
  linux: ['separatrix-app', 'resources/bin/separatrix'],
  darwin: ['Contents/MacOS/Separatrix', 'Contents/Resources/bin/separatrix'],
  win32: ['Separatrix.exe', 'resources/bin/separatrix.cmd'],
}[process.platform];

async function inNewFolder(use) {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'separatrix-electron-')));
  await use(folder);
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

/** Playwright drives the main process through the debugger, which a fuse turns off in the packaged app. */
async function copyWithDebugger(folder) {
  const copy = join(folder, basename(packaged));
  cpSync(packaged, copy, { recursive: true, verbatimSymlinks: true });
  await flipFuses(process.platform === 'darwin' ? copy : join(copy, EXECUTABLE), {
    version: FuseVersion.V1,
    [FuseV1Options.EnableNodeCliInspectArguments]: true,
    resetAdHocDarwinSignature: true,
  });
  return join(copy, EXECUTABLE);
}

function driverOf(app, page) {
  return {
    app,
    page,
    button: (name) => page.getByRole('button', { name, exact: true }).first(),
    heading: (name) => page.getByRole('heading', { name, level: 1 }),
    /** A system dialog cannot be clicked, so it is replaced by its answer. */
    answer: (method, answer) =>
      app.evaluate(
        ({ dialog }, [method, answer]) => void (dialog[method] = async () => answer),
        [method, answer],
      ),
    menu: (...labels) =>
      app.evaluate(({ Menu }, labels) => {
        const named = ({ submenu }, wanted) =>
          submenu.items.find(({ label }) => label.replace('&', '') === wanted);
        labels.reduce(named, { submenu: Menu.getApplicationMenu() }).click();
      }, labels),
    onWindow: (method, ...args) =>
      app.evaluate(
        ({ BrowserWindow }, [method, args]) => BrowserWindow.getAllWindows()[0][method](...args),
        [method, args],
      ),
    /** Closes the window as its button would, and waits for the app to end. */
    async close() {
      const ended = Promise.all([app.waitForEvent('close'), once(app.process(), 'exit')]);
      await app.evaluate(
        ({ BrowserWindow }) => void setTimeout(() => BrowserWindow.getAllWindows()[0].close()),
      );
      await ended;
    },
  };
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its pattern. */
const test = base.extend({
  executablePath: [
    ({}, use) =>
      packaged ? inNewFolder(async (folder) => use(await copyWithDebugger(folder))) : use(electronBinary()),
    { scope: 'worker' },
  ],
  folder: ({}, use) => inNewFolder(use),
  launch: ({ folder }, use) =>
    use({
      args: [...(packaged ? [] : [PROJECT]), `--user-data-dir=${join(folder, 'profile')}`],
      env: { ...process.env, SEPARATRIX_CACHE: join(folder, 'cache') },
    }),
  async start({ executablePath, launch: { args, env } }, use) {
    const running = new Set();
    await use(async (...files) => {
      const app = await electron.launch({
        executablePath,
        args: [...args, ...files],
        env,
        chromiumSandbox: true,
      });
      running.add(app.on('close', () => running.delete(app)));
      const driver = driverOf(app, await app.firstWindow());
      await expect(driver.page.getByRole('heading', { level: 1 })).toBeVisible();
      return driver;
    });
    for (const app of running) {
      // Closing would ask about unsaved work.
      await app.evaluate(
        ({ BrowserWindow }) => void BrowserWindow.getAllWindows()[0].removeAllListeners('close'),
      );
      await app.close();
    }
  },
});

test.skip(!packaged && !electronBinary(), 'The Electron binary is not installed.');

test('the page is sandboxed, cannot leave, and cannot reach a server', async ({ start }) => {
  const { app, page, onWindow } = await start();
  await expect.poll(() => onWindow('isVisible')).toBe(true);
  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
  expect(await page.evaluate(() => window.open('separatrix://app/'))).toBeNull();

  const server = createServer((_request, response) => response.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const reached = await app.evaluate(({ net }, url) => net.fetch(url).then(Boolean, () => false), url);
  server.close();
  expect(reached).toBe(false);

  await page.evaluate(() => void location.assign('separatrix://app/elsewhere'));
  await page.waitForTimeout(1000);
  expect(
    await app.evaluate(({ webContents }) => webContents.getAllWebContents().map((one) => one.getURL())),
  ).toEqual(['separatrix://app/']);
});

test('the example is trained, drawn and exported', async ({ start, folder }) => {
  const { app, page, answer, button, heading, menu } = await start();
  await app.evaluate(({ BrowserWindow, powerSaveBlocker }) => {
    const [window] = BrowserWindow.getAllWindows();
    const setProgressBar = window.setProgressBar.bind(window);
    globalThis.seen = { isAwake: () => [...Array(1000).keys()].some((id) => powerSaveBlocker.isStarted(id)) };
    window.setProgressBar = (value) => {
      if (value > 0 && value < 1 && globalThis.seen.isAwake()) globalThis.seen.progress = true;
      setProgressBar(value);
    };
  });
  const step = (name) => page.getByRole('navigation').getByRole('button', { name, exact: true }).click();

  await button('Open the example').click();
  await expect(heading('Data')).toBeVisible();
  await step('Train');
  await page.getByRole('main').getByRole('button', { name: 'Train', exact: true }).click();
  await expect(
    page.getByRole('region', { name: 'Leaderboard' }).getByRole('row', { selected: true }),
  ).toBeVisible();
  await expect
    .poll(() => app.evaluate(() => [globalThis.seen.progress, globalThis.seen.isAwake()]), {
      timeout: 120_000,
    })
    .toEqual([true, false]);

  await step('Evaluate');
  const figure = join(folder, 'ROC.pdf');
  await answer('showSaveDialog', { canceled: false, filePath: figure });
  await button('Save ROC').click();
  await page.getByRole('menuitem', { name: 'Save as PDF' }).click();
  await expect.poll(() => existsSync(figure)).toBe(true);
  expect(readFileSync(figure, 'latin1')).toMatch(/^%PDF/);

  await step('Export');
  await answer('showSaveDialog', { canceled: false, filePath: join(folder, 'jets.onnx') });
  await button('Export as ONNX').click();
  await expect(page.getByText(/^Read back by onnxruntime/)).toBeVisible();

  await menu('Help', 'Separatrix Help');
  await expect(page.getByRole('dialog', { name: 'Help' })).toBeVisible();
});

test('files open from the menu, and by dropping', async ({ start }) => {
  const { page, answer, heading, menu } = await start();
  await answer('showOpenDialog', { canceled: false, filePaths: [EVENTS] });
  await menu('File', 'Open…');
  await expect(heading('Data')).toBeVisible();
  await menu('Edit', 'Undo');
  await expect(heading('Data')).toBeHidden();

  // Only a file input gives a File that has a path.
  const input = await page.evaluateHandle(() =>
    document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file' })),
  );
  await input.asElement().setInputFiles(fixture('version-1/session.separatrix'));
  await input.evaluate(({ files }) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(files[0]);
    window.dispatchEvent(new DragEvent('drop', { dataTransfer, cancelable: true }));
  });
  await expect(page).toHaveTitle(/session\.separatrix/);
});

test('a session is saved on closing, and opens from its icon, a second start and the menu', async ({
  start,
  folder,
  executablePath,
  launch,
}) => {
  const path = join(folder, 'γγ work.separatrix');
  const first = await start(EVENTS);
  await expect(first.heading('Data')).toBeVisible();
  await first.onWindow('setBounds', { width: 1024, height: 650 });
  await expect.poll(async () => (await first.onWindow('getBounds')).height).toBe(650);
  await first.answer('showMessageBox', { response: 0 });
  await first.answer('showSaveDialog', { canceled: false, filePath: path });
  await first.close();
  expect(existsSync(path)).toBe(true);
  const workspaces = readdirSync(join(folder, 'cache')).find((name) => name.startsWith('work-'));
  expect(readdirSync(join(folder, 'cache', workspaces))).toEqual([]);

  const { page, menu, onWindow } = await start(path);
  await expect(page).toHaveTitle(/γγ work/);
  expect((await onWindow('getBounds')).height).toBeCloseTo(650, -1);
  for (const reopen of [
    () => promisify(execFile)(executablePath, [...launch.args, path], { env: launch.env }),
    () => menu('File', 'Open Recent', path),
  ]) {
    await menu('File', 'New Session');
    await expect(page).toHaveTitle('Separatrix');
    await reopen();
    await expect(page).toHaveTitle(/γγ work/);
  }
});

test('the packaged command line trains, with every fuse as it is shipped', async ({ launch: { env } }) => {
  test.skip(!packaged, 'Only the packaged app has it.');
  const options = { env, shell: process.platform === 'win32' };
  const { stdout } = await promisify(execFile)(join(packaged, COMMAND), ['train', EVENTS, '--json'], options);
  expect(JSON.parse(stdout).test.auc).toBeGreaterThan(0.7);
});
