import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';

/** AVX2 is what most users run. SEPARATRIX_ISA picks another. */
export const instructionSet = process.env.SEPARATRIX_ISA || (process.arch === 'x64' ? 'avx2' : 'baseline');
const architectures = { baseline: '', avx2: '-march=x86-64-v3', avx512: '-march=x86-64-v4' };

const sanitisers = {
  address: {
    checks: 'address,undefined,float-cast-overflow',
    library: 'libasan.so',
    // Node leaks at its exit, and allocator.cpp pairs malloc with delete.
    options: {
      ASAN_OPTIONS: 'detect_leaks=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1:handle_abort=1',
      UBSAN_OPTIONS: 'print_stacktrace=1',
    },
  },
  thread: {
    checks: 'thread',
    library: 'libtsan.so',
    options: { TSAN_OPTIONS: 'halt_on_error=1:ignore_noninstrumented_modules=1' },
  },
};

/** Builds the addon under a sanitiser, and gives the environment in which Node loads that build. */
export function sanitisedEnvironment(name) {
  const { checks, library, options } = sanitisers[name];
  const folder = `.cache/sanitisers/${name}-${instructionSet}`;
  const variables = [
    `OUT=${folder}`,
    `SANITISE=${checks}`,
    `ARCH=${architectures[instructionSet]}`,
    `INCLUDES=-Inode_modules/node-addon-api -I${resolve(process.execPath, '../../include/node')}`,
  ];
  execFileSync('make', ['-sf', 'test/sanitisers/Makefile', `-j${availableParallelism()}`, ...variables], {
    stdio: 'inherit',
  });
  return {
    ...process.env,
    ...options,
    LD_PRELOAD: execFileSync('g++', [`-print-file-name=${library}`], { encoding: 'utf8' }).trim(),
    NODE_OPTIONS: `--require ${JSON.stringify(resolve('test/sanitisers/use-addon.cjs'))}`,
    SANITISED_ADDON: resolve(folder, 'separatrix.node'),
  };
}
