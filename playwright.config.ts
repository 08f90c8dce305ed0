import { defineConfig } from '@playwright/test';
import { launchOptions } from './test/support/browser.ts';

export default defineConfig({
  testDir: 'test/e2e',
  // Each test starts an engine that uses every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    launchOptions,
    viewport: { width: 1280, height: 720 },
    actionTimeout: 30_000,
    permissions: ['clipboard-read', 'clipboard-write'],
    screenshot: 'only-on-failure',
  },
});
