import { type Dirent, existsSync, type Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { fileError, InputError } from '../../contract/errors.ts';
import type { Location } from '../../contract/sources.ts';
import { partitionOf } from '../parquet/partitions.ts';
import type { Fingerprint } from '../parquet/parts.ts';

/** In a folder, other files (a README, a log, a plot) are taken not to hold events. Grid jobs write `.root.1`. */
const TABLE_NAME =
  /\.(root(\.\d+)?|parquet|parq|pq|xlsx|xlsm|npy|npz|h5|hdf5?|arrows?|feather|(csv|tsv|txt|dat|data)(\.gz)?)$/i;
const PARQUET_NAME = /\.(parquet|parq|pq)$/i;
const NOT_EVENTS = /^([._]|~\$|(readme|licen[cs]e)\b)/i;

const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

async function statIfPresent(path: string): Promise<Stats | null> {
  try {
    return await stat(path);
  } catch (error) {
    // Windows refuses a name with `*` or `:` in other ways than ENOENT, and Node one with a NUL.
    if (
      ['ENOENT', 'ENOTDIR', 'EINVAL', 'ERR_INVALID_ARG_VALUE'].includes(
        (error as NodeJS.ErrnoException).code ?? '',
      )
    )
      return null;
    throw fileError(error, `Cannot read ${path}`);
  }
}

/** Subfolders count only where they are the partitions of a Parquet table. */
async function filesNamed(wanted: RegExp, folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
    throw fileError(error, `Cannot read ${folder}`);
  });
  const pathsOf = (found: Dirent[]): string[] =>
    found
      .map(({ name }) => name)
      .sort(naturalOrder)
      .map((name) => join(folder, name));
  const files = entries.filter(
    (entry) => !entry.isDirectory() && wanted.test(entry.name) && !NOT_EVENTS.test(entry.name),
  );
  const partitions = entries.filter((entry) => entry.isDirectory() && partitionOf(entry.name));
  const within = await Promise.all(pathsOf(partitions).map((path) => filesNamed(PARQUET_NAME, path)));
  return [...pathsOf(files), ...within.flat()];
}

/** Where letter case is ignored, a file still has only one path here, or it would pass for two. Links are not followed. */
async function spelledPath(given: string): Promise<string> {
  const path = resolve(given).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  if (process.platform === 'linux') return path;
  const real = await realpath(path).catch(() => path);
  return real.toLowerCase() === path.toLowerCase() ? real : path;
}

async function filesAt(given: string): Promise<string[]> {
  const stats = await statIfPresent(given);
  if (!stats) return [];
  const path = await spelledPath(given);
  if (!stats.isDirectory()) return [path];
  const files = await filesNamed(TABLE_NAME, path);
  if (files.length > 0) return files;
  throw new InputError(
    `The folder ${path} holds no ROOT, text, Parquet, HDF5, Arrow, Excel or NumPy files. ` +
      `To look in its subfolders, give a pattern such as ${join(path, '**', '*.root')}.`,
  );
}

async function filesMatching(pattern: string): Promise<string[]> {
  if (!/[*?[{]/.test(pattern)) return [];
  const { glob } = await import('tinyglobby');
  // The search starts in the last real folder, as a pattern cannot name a network share, nor a folder such as "run [2]".
  let start = dirname(resolve(pattern));
  while (!existsSync(start) && dirname(start) !== start) start = dirname(start);
  // Only the shell's own wildcards count: a folder may well be called "run (2)".
  const portable = relative(start, pattern)
    .replaceAll(sep, '/')
    .replaceAll(/(?<!\[)[()!+@|]/g, '\\$&');
  const cwd = await spelledPath(start);
  const caseSensitiveMatch = process.platform !== 'win32';
  const paths = await glob(portable, { cwd, caseSensitiveMatch, expandDirectories: false });
  return paths.map((path) => join(cwd, path)).sort(naturalOrder);
}

/** The files that a FILE argument names, each with the tree after its colon. A real name wins over a pattern. */
export async function findFiles(argument: string): Promise<Location[]> {
  const readings: Location[] = [{ path: argument, tree: null }];
  for (const { index } of [...argument.matchAll(/(?<!^[a-z]):(?=.)/gi)].reverse()) {
    readings.push({ path: argument.slice(0, index), tree: argument.slice(index + 1) });
  }
  for (const find of [filesAt, filesMatching]) {
    for (const { path, tree } of readings) {
      const files = await find(path);
      if (files.length > 0) return files.map((file) => ({ path: file, tree }));
    }
  }
  const cause = /[*?]/.test(argument) ? 'no file matches that pattern' : 'there is no such file or folder';
  throw new InputError(`Cannot read ${argument}: ${cause}.`);
}

export async function fingerprintOf(path: string): Promise<Fingerprint> {
  const stats = await stat(path).catch((error) => {
    throw fileError(error, `Cannot read ${path}`);
  });
  if (!stats.isFile()) {
    throw new InputError(`Cannot read ${path}: it is a folder, pipe or device. Save the events as a file.`);
  }
  return { bytes: stats.size, modified: stats.mtimeMs };
}

/** The time of the last change of status cannot be set back, as that of the contents is by `cp -p` and rsync. */
export async function stampOf(path: string): Promise<number[] | null> {
  const stats = await stat(path).catch(() => null);
  return stats && [stats.size, stats.mtimeMs, stats.ctimeMs];
}

export const isWithin = (folder: string, path: string): boolean => path.startsWith(join(folder, sep));

/** The deepest folder that holds all the files. Of files on several drives, it is the first one's drive. */
export function commonFolder([first, ...others]: string[]): string {
  let folder = dirname(first);
  while (!others.every((path) => isWithin(folder, path)) && dirname(folder) !== folder)
    folder = dirname(folder);
  return folder;
}
