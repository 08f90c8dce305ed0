import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';

/** Not the temporary folder, which may be held in memory. */
export function cacheFolder(): string {
  return process.env.SEPARATRIX_CACHE ?? envPaths('separatrix', { suffix: '' }).cache;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function removeFolder(path: string): Promise<void> {
  // Windows holds a killed child's files for a moment.
  return rm(path, { recursive: true, force: true, maxRetries: 5 });
}

/** A private folder for one engine's files. Folders that crashed engines left behind are removed. */
export function createWorkspace(): string {
  // A cluster's machines share a home folder, but not their process IDs.
  const parent = join(cacheFolder(), `work-${hostname()}`);
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(parent)) {
    const owner = /^(\d+)-\w{6}$/.exec(name);
    if (owner && !isRunning(Number(owner[1]))) removeFolder(join(parent, name)).catch(() => undefined);
  }
  return mkdtempSync(join(parent, `${process.pid}-`));
}
