import { existsSync, mkdirSync, mkdtempSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { hostname, uptime } from 'node:os';
import { join, resolve, sep } from 'node:path';
import envPaths from 'env-paths';
import { fileError } from '../contract/errors.ts';
import { removeNotedFiles, trackPartialFiles } from '../formats/partial-files.ts';

/** A workspace that holds this has work in it that was never saved. */
export const AUTOSAVE_NAME = 'autosave.json';

/** Not the temporary folder, which may be held in memory. */
export function cacheFolder(): string {
  return resolve(process.env.SEPARATRIX_CACHE || envPaths('separatrix', { suffix: '' }).cache);
}

/** A cluster's machines share a home folder, but not their process IDs. */
const workspacesFolder = (): string => join(cacheFolder(), `work-${hostname()}`);

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    // Another user's process cannot be the owner of this user's folder.
    return false;
  }
}

/** The workspaces whose engines have ended. After a restart, another program may have the same process ID. */
export function abandonedWorkspaces(): string[] {
  const booted = Date.now() - 1000 * uptime();
  return readdirSync(workspacesFolder()).flatMap((name) => {
    const folder = join(workspacesFolder(), name);
    const owner = /^(\d+)-\w{6}$/.exec(name);
    const stats = statSync(folder, { throwIfNoEntry: false });
    return owner && stats && (stats.mtimeMs < booted || !isRunning(Number(owner[1]))) ? [folder] : [];
  });
}

export const isInside = (folder: string, path: string): boolean => path.startsWith(folder + sep);

export function removeFolder(path: string): Promise<void> {
  // Windows holds a killed child's files for a moment.
  return rm(path, { recursive: true, force: true, maxRetries: 5 });
}

/** What a killed engine was writing is removed, and so is its workspace unless it holds work. */
async function clearUpAfter(folder: string): Promise<void> {
  await removeNotedFiles(folder).catch(() => undefined);
  if (!existsSync(join(folder, AUTOSAVE_NAME))) await removeFolder(folder);
}

/** A private folder for one engine's files. */
export function createWorkspace(): string {
  try {
    mkdirSync(workspacesFolder(), { recursive: true, mode: 0o700 });
    // Another engine may be clearing up too.
    for (const abandoned of abandonedWorkspaces()) clearUpAfter(abandoned).catch(() => undefined);
    const folder = mkdtempSync(join(workspacesFolder(), `${process.pid}-`));
    trackPartialFiles(folder);
    return folder;
  } catch (error) {
    throw fileError(error, `Cannot work in ${cacheFolder()} (SEPARATRIX_CACHE chooses another folder)`);
  }
}
