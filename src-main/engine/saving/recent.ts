import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { writeText } from '../../io/files/atomic-write.ts';
import { cacheFolder } from '../workspace.ts';

const MAX_RECENT = 10;

const listPath = (): string => join(cacheFolder(), 'recent.json');

async function listed(): Promise<string[]> {
  try {
    return z.array(z.string()).parse(JSON.parse(await readFile(listPath(), 'utf8')));
  } catch {
    return [];
  }
}

/** Newest first. One on a drive that is unplugged today stays listed for later. */
export async function recentSessions(): Promise<string[]> {
  return (await listed()).filter((path) => existsSync(path));
}

export async function noteRecent(path: string): Promise<void> {
  const paths = [...new Set([path, ...(await listed())])].slice(0, MAX_RECENT);
  // The session is saved whether or not it can be listed.
  await writeText(listPath(), JSON.stringify(paths)).catch(() => undefined);
}
