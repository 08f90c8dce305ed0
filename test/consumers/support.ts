import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const prefix = process.env.SEPARATRIX_CONSUMERS;
if (!prefix) console.warn('Skipping the tests in consumers: run "npm run test:consumers".');

export const hasConsumers = Boolean(prefix);
export const program = (name) => join(import.meta.dirname, 'programs', name);

export function runPython(name, folder, input = '') {
  return execFileSync(join(prefix, 'bin/python'), [program(name)], { cwd: folder, input, encoding: 'utf8' });
}

export const numbersOf = (text) => text.trim().split(/\s+/).map(Number);

/** NaN if either list has one, or if they differ in length. */
export function largestGap(found, expected) {
  if (found.length !== expected.length || found.length === 0) return NaN;
  return Math.max(...Array.from(found, (value, row) => Math.abs(value - expected[row])));
}
