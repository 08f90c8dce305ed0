// The files that tables were opened from, which may move or change meanwhile.
import { createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../contract/errors.ts';
import { requireDisk } from '../frames/room.ts';
import { fingerprintOf } from '../io/files/find.ts';
import type { StoredTable } from '../io/parquet/parts.ts';

const COPY_CHUNK_BYTES = 4 << 20;
/** In times its own size, so that a copy leaves room for the frames. */
const MIN_ROOM_FOR_COPY = 3;

export const isInPlace = ({ parts, location }: StoredTable): boolean =>
  parts.some(({ path }) => path === location.path);

/** It reads through one handle, so that the file may be moved meanwhile. */
export async function copyUnchanged(
  { location, fingerprint }: StoredTable,
  folder: string,
  signal: AbortSignal,
): Promise<string> {
  const path = join(folder, 'copy.parquet');
  const original = await open(location.path);
  try {
    await requireDisk(MIN_ROOM_FOR_COPY * fingerprint.bytes, 'Copying these events', folder);
    const bytes = original.createReadStream({ autoClose: false, highWaterMark: COPY_CHUNK_BYTES });
    await pipeline(bytes, createWriteStream(path), { signal });
    const { size, mtimeMs } = await original.stat();
    if (size !== fingerprint.bytes || mtimeMs !== fingerprint.modified)
      throw new InputError(`${location.path} has changed since it was opened.`);
    return path;
  } finally {
    await original.close();
  }
}

export async function checkOriginal(
  { location: { path }, fingerprint }: StoredTable,
  column: string,
): Promise<void> {
  const now = await fingerprintOf(path).catch(() => null);
  if (isDeepStrictEqual(now, fingerprint)) return;
  const cause = now ? 'has changed since it was opened. Open it again' : 'can no longer be found or read';
  throw new InputError(`"${column}" was never read, so it needs the original file ${path}, which ${cause}.`);
}
