// Electron's package holds no binary, and downloads it when asked. Without it the app is served to a browser.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const inPackage = (name) => fileURLToPath(new URL(`../node_modules/electron/${name}`, import.meta.url));

// Once for each install, so that starting offline never waits on the network.
if (!existsSync(inPackage('.tried'))) {
  console.error('Setting up: Electron');
  const { status } = spawnSync(process.execPath, [inPackage('install.js')], {
    stdio: 'ignore',
    timeout: 600_000,
  });
  if (status !== 0) console.error('Electron could not be downloaded. "npx install-electron" tries again.');
  writeFileSync(inPackage('.tried'), '');
}
