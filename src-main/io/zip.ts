import { open } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { constants, crc32, createInflateRaw } from 'node:zlib';
import { sum } from 'd3-array';
import { type Entry, openPromise } from 'yauzl';
import { readingAhead } from './files/read-bytes.ts';
import type { Span } from '../numerics/slices.ts';
import { checkExpansion } from './limits.ts';
import { Refusal } from './refusal.ts';

const CHUNK_BYTES = 2 ** 20;
const STORED = 0;

export interface ZipMember {
  name: string;
  /** Unpacked. */
  bytes: number;
  /** Fails at the end if the size or the checksum is wrong. A chunk may be given back as spare memory. */
  chunks(): AsyncGenerator<Buffer>;
}

/** The library's own streams go 16 kB at a time, and so spend most of it on trips to other threads. */
async function* storedChunks(path: string, start: number, bytes: number): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const read = readingAhead(file);
    const spanAt = (done: number): Span | undefined =>
      done < bytes ? [start + done, Math.min(CHUNK_BYTES, bytes - done)] : undefined;
    for (let done = 0, span; (span = spanAt(done)); done += CHUNK_BYTES)
      yield await read(span, spanAt(done + CHUNK_BYTES));
  } finally {
    await file.close();
  }
}

/** The members can be read until `use` ends. `kind` says what the file is, in the message about damage. */
export async function readZip<T>(
  path: string,
  kind: string,
  use: (members: ZipMember[]) => Promise<T>,
): Promise<T> {
  const damaged = (error: unknown): never => {
    if (error instanceof Error && 'syscall' in error) throw error;
    throw new Refusal(`this ${kind} is cut short or damaged. Copy it again`);
  };
  const zip = await openPromise(path, { autoClose: false }).catch(damaged);

  async function* chunksOf(entry: Entry): AsyncGenerator<Buffer> {
    let [checksum, bytes] = [0, 0];
    try {
      if (!entry.canDecodeFileData()) damaged(null);
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      const stored = storedChunks(path, fileDataStart, entry.compressedSize);
      // A failure on either side of the pipe reaches this loop.
      const chunks =
        entry.compressionMethod === STORED
          ? stored
          : pipeline(
              stored,
              createInflateRaw({
                chunkSize: Math.min(CHUNK_BYTES, entry.uncompressedSize + constants.Z_MIN_CHUNK),
              }),
              () => undefined,
            );
      for await (const chunk of chunks) {
        if ((bytes += chunk.length) > entry.uncompressedSize) break;
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      damaged(error);
    }
    if (checksum !== entry.crc32 || bytes !== entry.uncompressedSize) damaged(null);
  }

  try {
    const entries: Entry[] = await Readable.from(zip.eachEntry()).toArray().catch(damaged);
    const members = entries.map((entry) => ({
      name: entry.fileName,
      bytes: entry.uncompressedSize,
      chunks: () => chunksOf(entry),
    }));
    const unpackedBytes = sum(members, ({ bytes }) => bytes);
    checkExpansion(zip.fileSize, unpackedBytes);
    return await use(members);
  } finally {
    zip.close();
  }
}
