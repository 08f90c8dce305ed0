import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchOptions } from '../support/browser.ts';
import { scratchFolder } from '../support/scratch.ts';
import { copySources, expectToWork, run, userEnvironment } from './support.ts';

const INSTALL_MS = 1_800_000;

const folder = scratchFolder();
const clone = join(folder, 'clone');
const npm = (cwd, ...args) => run(cwd, 'npm', [...args, '--prefer-offline', '--no-audit', '--no-fund']);

/** Starts the command where the system's opener only notes what it is given, and opens that in Chromium. */
async function expectStartPage(command, cwd) {
  const opened = join(cwd, 'opened');
  writeFileSync(join(cwd, 'xdg-open'), `#!/bin/sh\nprintf %s "$1" > "${opened}"\n`, { mode: 0o755 });
  const env = {
    ...userEnvironment,
    PATH: `${cwd}:${userEnvironment.PATH}`,
    SEPARATRIX_CACHE: join(cwd, 'cache'),
  };
  const app = spawn(command, { cwd, env, stdio: 'ignore' });
  const stopped = once(app, 'exit');
  const browser = await chromium.launch(launchOptions);
  onTestFinished(() => Promise.all([browser.close(), app.kill(), stopped]));

  await expect
    .poll(() => existsSync(opened) && readFileSync(opened, 'utf8'), { timeout: 60_000 })
    .toBeTruthy();
  const page = await browser.newPage();
  await page.goto(pathToFileURL(readFileSync(opened, 'utf8')).href);
  await page.getByRole('button', { name: 'Open the example' }).waitFor();
}

describe.runIf(process.platform === 'linux')('npm installs', () => {
  beforeAll(async () => {
    await copySources(clone);
    const git = (...args) => run(clone, 'git', ['-c', 'user.name=test', '-c', 'user.email=', ...args]);
    await git('init');
    await git('add', '.');
    await git('commit', '--no-verify', '--message=Sources');
  });

  const sources = {
    'the tarball of a fresh clone': async () => join(clone, (await npm(clone, 'pack', '--silent')).trim()),
    'a git URL': async () => `git+${pathToFileURL(clone)}`,
  };

  test.for(Object.keys(sources))(
    '%s as a command that trains and opens the app',
    { timeout: INSTALL_MS },
    async (source) => {
      const empty = join(folder, source.replaceAll(' ', '-'));
      mkdirSync(empty);
      await npm(empty, 'install', '--prefix', empty, await sources[source]());
      const command = join(empty, 'node_modules/.bin/separatrix');
      await expectToWork(command, empty);
      await expectStartPage(command, empty);
    },
  );
});
