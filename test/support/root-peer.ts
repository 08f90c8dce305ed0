import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const prefix = process.env.SEPARATRIX_ROOT ?? process.env.SEPARATRIX_PEERS ?? '';
const program = join(prefix, 'bin/root');

export const hasRoot = prefix !== '' && existsSync(program);
if (!hasRoot) console.warn('Skipping the comparisons with ROOT: run "npm run test:reference".');

export const rootTutorial = (name) => join(prefix, 'tutorials', name);

/** Runs a macro in ROOT with the given arguments, and returns what it prints. */
export function runMacro(path, ...args) {
  return execFileSync(program, ['-l', '-b', '-q', `${path}(${args.map((arg) => JSON.stringify(arg))})`], {
    encoding: 'utf8',
    env: { ...process.env, CONDA_PREFIX: prefix, PATH: `${join(prefix, 'bin')}:${process.env.PATH}` },
  });
}
