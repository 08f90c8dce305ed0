// Checks that the C++ compiles as it would on macOS. scripts/arm64.js and scripts/windows.js also run what they compile.
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import pLimit from 'p-limit';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Each standard library includes other headers in its own, so a source must name all that it uses.
const library = ['-stdlib=libc++', '-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES'];
const clang = (...args) => promisify(execFile)('clang++-16', [...library, ...flags, ...args]);

const FIRST = '.cache/clang/first.h';
const arm64 = ['--target=aarch64-linux-gnu', '-isystem/usr/lib/llvm-16/include/c++/v1'];
const COMMON = readFileSync('.ci/common-headers', 'utf8').trim().split(' ');

// Bindings are compiled once, and kernels for each instruction set. Reading headers takes most of the time, so some
// are precompiled. The first target has none, so that it finds a kernel that lacks an include.
const targets = [
  { name: 'arm64', own: arm64, folder: 'kernels', headers: [] },
  { name: 'arm64', own: arm64, folder: 'bindings', headers: ['napi.h'] },
  { name: 'x86-64', own: ['-march=x86-64-v3'], folder: 'kernels', headers: COMMON },
];

const flags = [
  ...['-std=c++20', '-Wall', '-Wextra', '-Werror', '-Inative', '-DNAPI_CPP_EXCEPTIONS'],
  // MSVC has none of GNU's extensions.
  '-Wpedantic',
  '-isystemnode_modules/node-addon-api',
  `-isystem${join(dirname(process.execPath), '../include/node')}`,
];

const sourcesIn = (folder) =>
  execFileSync(process.execPath, ['scripts/native-sources.js', folder], { encoding: 'utf8' })
    .trim()
    .split('\n');

const limit = pLimit(availableParallelism());
mkdirSync(dirname(FIRST), { recursive: true });
for (const { name, own, folder, headers } of targets) {
  writeFileSync(FIRST, headers.map((header) => `#include <${header}>\n`).join(''));
  await clang(...own, '-fpch-instantiate-templates', '-xc++-header', FIRST, '-o', `${FIRST}.pch`);
  const check = (source) => clang(...own, '-fsyntax-only', '-include-pch', `${FIRST}.pch`, source);
  const outcomes = await Promise.allSettled(sourcesIn(folder).map((source) => limit(check, source)));
  const failures = outcomes.filter(({ status }) => status === 'rejected');
  for (const { reason } of failures) console.error(reason.message);
  console.log(
    `${outcomes.length - failures.length} of ${outcomes.length} ${folder} compile for ${name} with Clang.`,
  );
  if (failures.length > 0) process.exitCode = 1;
}
