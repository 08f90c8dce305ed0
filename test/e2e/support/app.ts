import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { startEngine } from '../../support/browser.ts';

export { expect };

/** Collects whatever must never happen in the window. Chromium logs a breach of the security policy as an error. */
function watch(page, app) {
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('console', (message) => {
    if (message.type() === 'error' && !app.expectedErrors.test(message.text())) problems.push(message.text());
  });
  page.on('request', (request) => {
    const url = new URL(request.url());
    if (url.protocol !== 'data:' && url.origin !== new URL(app.engine.url).origin)
      problems.push(`A request left the app: ${url}`);
  });
  return problems;
}

/** The window, as a user drives it. */
export class App {
  /** A refused input is a 400, which Chromium logs too. */
  expectedErrors = /status of 400/;

  constructor(page, folder, engine) {
    this.page = page;
    /** The engine's working folder, which is removed after the test. */
    this.folder = folder;
    this.engine = engine;
  }

  /** Stops the app and starts it again in the same folder. */
  async restart() {
    await this.page.goto('about:blank');
    await this.engine.stop();
    this.engine = await startEngine(this.folder);
    await this.page.goto(this.engine.url);
  }

  button(name, within = this.page.getByRole('main')) {
    return within.getByRole('button', { name, exact: true });
  }

  /** A panel, a figure or a section of the sidebar. */
  panel(name) {
    return this.page.getByRole('region', { name, exact: true });
  }

  step(name) {
    return this.button(name, this.page.getByRole('navigation')).click();
  }

  tab(name) {
    return this.page.getByRole('radio', { name }).first().check();
  }

  async type(label, text) {
    const field = this.page.getByRole('textbox', { name: label, exact: true });
    await field.fill(String(text));
    await field.press('Enter');
  }

  /** Answers the file chooser. */
  async choose(path) {
    await expect(this.page.getByRole('dialog').getByRole('button', { name: 'Parent folder' })).toBeEnabled();
    await this.type('File name or path', path);
    await expect(this.page.getByRole('dialog')).toBeHidden();
  }

  /** Opens a file, or else the example, from the start page. */
  async open(path) {
    await this.button(path ? 'Open files' : 'Open the example').click();
    if (path) await this.choose(path);
    await expect(this.page.getByRole('heading', { name: 'Data', level: 1 })).toBeVisible();
  }

  /** Drops files on the window. */
  async drop(...paths) {
    const files = paths.map((path) => [basename(path), readFileSync(path, 'base64')]);
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const dropped = new DataTransfer();
      for (const [name, bytes] of files)
        dropped.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
      return dropped;
    }, files);
    await this.page.getByRole('heading', { level: 1 }).dispatchEvent('drop', { dataTransfer });
  }

  /** Waits until no job is running. */
  settled() {
    return expect(this.page.getByRole('progressbar')).toHaveCount(0, { timeout: 120_000 });
  }

  /** Calls the engine directly, to set a scene or to check what a click did. */
  async call(name, input = {}) {
    const response = await this.page.request.post(new URL(`/api/${name}`, this.page.url()).href, {
      data: input,
      timeout: 0,
    });
    expect(response.ok(), await response.text()).toBe(true);
    return response.json();
  }

  /** Starts a run without a click, and waits for it. */
  async finish(kind, options = {}) {
    const { id } = await this.call('startRun', { kind, options });
    return { id, result: await this.call('runResult', { id }) };
  }

  /** Clicks a button that copies a command, and gives the command. */
  async copyCommand(within) {
    const clipboard = () => this.page.evaluate(() => navigator.clipboard.readText());
    await this.page.evaluate(() => navigator.clipboard.writeText(''));
    await this.button('Copy as command line', within).click();
    await expect.poll(clipboard).not.toBe('');
    return clipboard();
  }

  /** What a copy button has just put on the clipboard. */
  async copied() {
    await expect(this.page.getByRole('status').filter({ hasText: 'Copied' })).toBeVisible();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Saves a figure through its menu, and gives the file's path. */
  async saveFigure(title, format) {
    const download = this.page.waitForEvent('download');
    await this.button(`Save ${title}`, this.page).click();
    await this.page.getByRole('menuitem', { name: `Save as ${format}` }).click();
    return (await download).path();
  }

  /** With SEPARATRIX_SHOTS set to a folder, keeps pictures of the window in both themes and sizes. */
  async shot(name) {
    const { page } = this;
    if (!process.env.SEPARATRIX_SHOTS) return;
    for (const [width, height] of [
      [1920, 1080],
      [1280, 720],
    ]) {
      await page.setViewportSize({ width, height });
      for (const colorScheme of ['dark', 'light']) {
        await page.emulateMedia({ colorScheme });
        await page.waitForTimeout(250);
        const file = `${name}-${colorScheme}-${width}.png`;
        await page.screenshot({ path: join(process.env.SEPARATRIX_SHOTS, file) });
      }
    }
  }
}

/** Gives each test a fresh app, and fails it on any error in the console or any request to another origin. */
export const test = base.extend({
  async app({ page }, use, testInfo) {
    const folder = mkdtempSync(join(tmpdir(), 'separatrix-e2e-'));
    const app = new App(page, folder, await startEngine(folder));
    const problems = watch(page, app);
    try {
      await page.goto(app.engine.url);
      await use(app);
    } finally {
      await page.close();
      await testInfo.attach('engine', { body: await app.engine.stop() });
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    }
    expect(problems).toEqual([]);
  },
});
