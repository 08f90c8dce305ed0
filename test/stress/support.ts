import { mkdirSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, vi } from 'vitest';
import { toFailure } from '../../src-main/contract/errors.ts';
import { childrenOf } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';

export const command = [process.execPath, resolve(import.meta.dirname, '../../dist/cli.js')];

/** A scratch folder with a cache of its own, so that what is left there is this file's doing. */
export function stressFolder() {
  const folder = scratchFolder();
  process.env.SEPARATRIX_CACHE = join(folder, 'cache');
  mkdirSync(process.env.SEPARATRIX_CACHE);
  return folder;
}

/** Partial files anywhere in the folder, and workspaces in its cache. */
export function leftovers(folder) {
  return readdirSync(folder, { recursive: true }).filter((name) =>
    /\.partial$|^cache\/work-[^/]*\/[^/]*$/.test(name),
  );
}

export async function expectNothingLeft(folder, parent = process.pid) {
  await vi.waitFor(() => expect(childrenOf(parent)).toEqual([]), { timeout: 10_000 });
  expect(leftovers(folder)).toEqual([]);
}

/** Null if the call succeeds, is refused or is cancelled. Otherwise its error. */
export function faultOf(call) {
  return call.then(
    () => null,
    (error) => (toFailure(error).cause === 'fault' ? error : null),
  );
}
