// A browser does not tell the path of a dropped file, so it sends a copy.
import { createHash } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileError } from '../contract/errors.ts';
import { SESSION_EXTENSION } from '../contract/session.ts';
import { cacheFolder, isInside, removeFolder } from './workspace.ts';

/** It outlasts every workspace, as sessions, reports and copied commands name the files in it. */
const droppedFolder = (): string => join(cacheFolder(), 'dropped');

/** Stores a dropped file under the hash of its bytes, so that dropping it again takes no more room. Gives its path. */
export async function keepDropped(
  workspace: string,
  givenName: string,
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<string> {
  const name = basename(givenName);
  const scratch = await mkdtemp(join(workspace, 'dropped-'));
  const received = join(scratch, name);
  const hash = createHash('sha256');
  async function* hashed(): AsyncIterable<Uint8Array> {
    for await (const chunk of bytes) {
      hash.update(chunk);
      yield chunk;
    }
  }
  try {
    await pipeline(hashed, createWriteStream(received, { flush: true }));
    // A session is unpacked as it opens, and nothing names it afterwards.
    if (name.toLowerCase().endsWith(SESSION_EXTENSION)) return received;
    const folder = join(droppedFolder(), hash.digest('hex').slice(0, 16));
    const path = join(folder, name);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    // An earlier copy keeps its time of change, by which sessions know it.
    if (!existsSync(path)) await rename(received, path);
    await removeFolder(scratch);
    return path;
  } catch (error) {
    await removeFolder(scratch);
    throw fileError(error, `Cannot copy ${name}`);
  }
}

export const isDropped = (workspace: string, path: string): boolean =>
  isInside(workspace, path) || isInside(droppedFolder(), path);
