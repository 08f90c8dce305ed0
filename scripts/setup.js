// Installs and builds whatever is out of date. It runs on a fresh clone, so it imports no package.
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BUNDLED_LISTS, NOTICES, writeLicences } from './licences.js';
import { run } from './run.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const node = (...args) => run(process.execPath, args);
const vite = (config) => node('node_modules/vite/bin/vite.js', 'build', '--config', config);

function lastChange(path) {
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...inside);
}

function install() {
  // On Windows npm is a batch file, which only a shell can start.
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
    shell: process.platform === 'win32',
  });
}

function buildAddon() {
  // node-gyp downloads Node's headers unless it is shown the ones that came with Node.
  const prefix = dirname(dirname(process.execPath));
  const headers = existsSync(join(prefix, 'include/node/node_api.h')) ? [`--nodedir=${prefix}`] : [];
  // An installed package has no development dependencies, but npm names a node-gyp of its own.
  const pinned = 'node_modules/node-gyp/bin/node-gyp.js';
  const nodeGyp = existsSync(pinned) ? pinned : process.env.npm_config_node_gyp;
  node(nodeGyp, 'configure', 'build', '--jobs=max', '--silent', ...headers);
}

function buildMain() {
  rmSync('dist/chunks', { recursive: true, force: true });
  vite('vite.main.config.ts');
  copyFileSync('node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm', 'dist/onnx-runtime.wasm');
}

const steps = {
  packages: { inputs: ['package-lock.json'], output: 'node_modules', make: install },
  addon: { inputs: ['binding.gyp', 'native'], output: 'build', make: buildAddon },
  main: {
    inputs: ['package-lock.json', 'vite.main.config.ts', 'src-main', 'resources'],
    output: 'dist',
    make: buildMain,
  },
  preload: {
    inputs: ['vite.preload.config.ts', 'src-main/shell/electron'],
    output: 'dist',
    make: () => vite('vite.preload.config.ts'),
  },
  renderer: {
    inputs: [
      'package-lock.json',
      'vite.renderer.config.ts',
      'src-renderer',
      'src-main/contract',
      'src-main/statistics',
      'docs',
      'README.md',
    ],
    output: 'dist/renderer',
    make: () => vite('vite.renderer.config.ts'),
  },
  report: {
    inputs: [
      'package-lock.json',
      'vite.renderer.config.ts',
      'vite.report.config.ts',
      'src-renderer',
      'src-main/contract',
      'src-main/statistics',
    ],
    output: 'dist/report',
    make: () => vite('vite.report.config.ts'),
  },
  licences: {
    inputs: ['scripts/licences.js', NOTICES, ...BUNDLED_LISTS],
    output: 'dist',
    make: writeLicences,
  },
};

const requested = process.argv.slice(2);
for (const name of requested.length > 0 ? requested : Object.keys(steps)) {
  const { inputs, output, make } = steps[name];
  const stamp = join(output, `.${name}-stamp`);
  if (existsSync(stamp) && lastChange(stamp) >= Math.max(...inputs.filter(existsSync).map(lastChange)))
    continue;
  console.error(`Setting up: ${name}`);
  make();
  mkdirSync(output, { recursive: true });
  writeFileSync(stamp, '');
}
