import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { FolderListing } from '../contract/api.ts';
import { fileError } from '../contract/errors.ts';

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** Folders first. Hidden files and broken links are left out. `~` is the user's home. */
export async function listFolder(given: string | null): Promise<FolderListing> {
  const path = given === '~' ? homedir() : resolve(given ?? '.');
  const names = await readdir(path).catch((error: unknown) => {
    throw fileError(error, `Cannot list ${path}`);
  });
  const described = await Promise.allSettled(
    names
      .filter((name) => !name.startsWith('.'))
      .map(async (name) => {
        const stats = await stat(join(path, name));
        return { name, path: join(path, name), folder: stats.isDirectory(), bytes: stats.size };
      }),
  );
  const entries = described
    .flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []))
    .sort((a, b) => Number(b.folder) - Number(a.folder) || byName(a.name, b.name));
  return { path, parent: dirname(path) === path ? null : dirname(path), entries };
}
