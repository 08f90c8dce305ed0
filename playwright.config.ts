import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

const folders = (process.env.PATH ?? '').split(delimiter);
const executablePath =
  process.env.SEPARATRIX_CHROMIUM ??
  ['chromium', 'chromium-browser']
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);

export default defineConfig({
  testDir: 'test/e2e',
  // Each test starts an engine that uses every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    // Without a Chromium on the path, Playwright finds an installed Chrome. It never downloads a browser.
    ...(executablePath ? { launchOptions: { executablePath } } : { channel: 'chrome' }),
    viewport: { width: 1280, height: 720 },
    actionTimeout: 30_000,
    permissions: ['clipboard-read', 'clipboard-write'],
    screenshot: 'only-on-failure',
  },
});
