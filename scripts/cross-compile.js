// Compiles every kernel for arm64, which catches code that only builds on x86-64.
import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const compiler = 'aarch64-linux-gnu-g++';
const flags = ['-std=c++20', '-O2', '-Wall', '-Wextra', '-Werror', '-Inative', '-c', '-o', '/dev/null'];
const listing = execFileSync(process.execPath, ['scripts/native-sources.js', 'kernels'], {
  encoding: 'utf8',
});
const sources = listing.trim().split('\n');

for (const source of sources) {
  const { status, error } = spawnSync(compiler, [...flags, source], { stdio: 'inherit' });
  if (status === 0) continue;
  console.error(error ? `${compiler} could not be run: ${error.message}` : `${source} fails for arm64.`);
  process.exit(1);
}
console.log(`${sources.length} kernels compile for arm64.`);
