// Electron's package holds no binary, and downloads it when asked. Without it the app is served to a browser.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const inPackage = (name) => fileURLToPath(new URL(`../node_modules/electron/${name}`, import.meta.url));

// The installer says only "fetch failed", and drops the cause.
const TELL_CAUSE = `import { subscribe } from 'node:diagnostics_channel';
subscribe('undici:request:error', ({ error }) => console.error(error.message || error.code));`;

/** The installer ignores the usual variables unless it is told. Without them, npm's own settings serve. */
function proxySettings({ env }) {
  const proxy = env.npm_config_https_proxy ?? env.npm_config_proxy;
  return {
    ELECTRON_GET_USE_PROXY: 'true',
    HTTP_PROXY: env.HTTP_PROXY ?? proxy,
    HTTPS_PROXY: env.HTTPS_PROXY ?? proxy,
    NO_PROXY: env.NO_PROXY ?? env.npm_config_noproxy,
  };
}

/** Gives the lines that say why it failed, or null. */
function download() {
  const preload = `data:text/javascript,${encodeURIComponent(TELL_CAUSE)}`;
  const { status, stderr, error } = spawnSync(
    process.execPath,
    ['--import', preload, inPackage('install.js')],
    {
      env: { ...process.env, ...proxySettings(process) },
      encoding: 'utf8',
      timeout: 600_000,
    },
  );
  if (status === 0) return null;
  const lines = `${stderr}\n${error?.message ?? ''}`.split('\n');
  return [...new Set(lines.filter((line) => line.trim() && !/^\s+at /.test(line)))];
}

// Unasked, it is tried once for each install, so that starting offline never waits on the network.
const isAsked = process.argv.includes('--again');
if (isAsked || !existsSync(inPackage('.tried'))) {
  console.error('Setting up: Electron');
  const causes = download();
  if (causes) {
    console.error(['Electron could not be downloaded:', ...causes].join('\n  '));
    console.error('Behind a proxy, set HTTPS_PROXY. "npm run fetch-electron" tries again.');
    process.exitCode = isAsked ? 1 : 0;
  }
  writeFileSync(inPackage('.tried'), '');
}
