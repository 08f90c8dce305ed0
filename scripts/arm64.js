// Cross-compiles the addon for arm64, and runs the kernels' unit tests on it in Debian's arm64 Node under qemu.
import { cpSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startVitest } from 'vitest/node';
import { provideFolder } from './peers.js';
import { run } from './run.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Those that need neither DuckDB nor a child process, and are quick enough to emulate.
const TESTS = ['test/unit/kernels'];

provideFolder('SEPARATRIX_ARM64', (system) => {
  // Trixie is the first Debian with Node 20.
  const what = ['--architectures=arm64', '--include=nodejs', 'trixie'];
  run('mmdebstrap', ['--variant=extract', '--skip=check/qemu', ...what, system]);
  symlinkSync('usr/lib', join(system, 'lib'));
});

// A copy of the project, so that "#addon" names the arm64 build. It finds the packages in the folders above it.
const project = resolve('.cache/arm64');
const parts = [
  'binding.gyp',
  'native',
  'package.json',
  'resources',
  'scripts',
  'src-main',
  'test',
  'tsconfig.json',
];
for (const part of parts) {
  rmSync(join(project, part), { recursive: true, force: true });
  cpSync(part, join(project, part), { recursive: true, preserveTimestamps: true });
}

run(process.execPath, [join(project, 'scripts/setup.js'), 'addon'], {
  env: {
    ...process.env,
    CXX: 'aarch64-linux-gnu-g++',
    AR: 'aarch64-linux-gnu-ar',
    npm_config_arch: 'arm64',
    npm_config_node_gyp: resolve('node_modules/node-gyp/bin/node-gyp.js'),
  },
});

// Vitest forks its workers from `process.execPath`. A worker that was not emulated could not load the addon.
process.execPath = join(project, 'node');
const emulator = 'exec qemu-aarch64 -L "$SEPARATRIX_ARM64" "$SEPARATRIX_ARM64/usr/bin/node" "$@"';
writeFileSync(process.execPath, `#!/bin/sh\n${emulator}\n`, { mode: 0o755 });

const filters = process.argv.length > 2 ? process.argv.slice(2) : TESTS;
await startVitest('test', filters, { run: true, root: project, config: resolve('vitest.config.ts') });
