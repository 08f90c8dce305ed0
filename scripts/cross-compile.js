// Checks that the C++ compiles as it would on macOS. scripts/arm64.js and scripts/windows.js also run what they compile.
import { execFile, execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import pLimit from 'p-limit';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Each standard library includes other headers in its own, so a source must name all that it uses.
const clang = ['clang++-16', '-stdlib=libc++', '-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES', '-fsyntax-only'];

// Bindings are compiled once, and kernels for each instruction set.
const targets = [
  {
    name: "arm64 with macOS's compiler and library, Clang and libc++",
    command: [...clang, '--target=aarch64-linux-gnu', '-isystem/usr/lib/llvm-16/include/c++/v1'],
    folders: ['kernels', 'bindings'],
  },
  { name: 'x86-64 with Clang and libc++', command: [...clang, '-march=x86-64-v3'], folders: ['kernels'] },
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
for (const { name, command, folders } of targets) {
  const [compiler, ...own] = command;
  const outcomes = await Promise.allSettled(
    folders
      .flatMap(sourcesIn)
      .map((source) => limit(() => promisify(execFile)(compiler, [...own, ...flags, source]))),
  );
  const failures = outcomes.filter(({ status }) => status === 'rejected');
  for (const { reason } of failures) console.error(reason.message);
  console.log(`${name}: ${outcomes.length - failures.length} of ${outcomes.length} files compile.`);
  if (failures.length > 0) process.exitCode = 1;
}
