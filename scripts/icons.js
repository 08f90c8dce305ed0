// Draws resources/icons from the logo, given the path of a Chromium. Commit what it writes when the logo changes.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// macOS wants a margin of a tenth. The white shows through the logo's gap, whatever the dock's colour.
const style = `
  body { margin: 10vw; background: none; }
  div { position: fixed; inset: 10.2vw; z-index: -1; border-radius: 17.5vw; background: white; }
  svg { display: block; }`;

const browser = await chromium.launch({ executablePath: process.argv[2] });
for (const size of [48, 256, 512, 1024]) {
  const page = await browser.newPage({ viewport: { width: size, height: size } });
  await page.setContent(`<style>${style}</style><div></div>${readFileSync('src-renderer/theme/logo.svg')}`);
  await page.screenshot({ path: `resources/icons/${size}x${size}.png`, omitBackground: true });
}
await browser.close();
