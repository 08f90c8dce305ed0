import { createReadStream, fstatSync, readSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Report } from '../../contract/progress.ts';
import { checkExpansion } from '../limits.ts';
import { Refusal } from '../refusal.ts';

const CHUNK_BYTES = 2 ** 20;
const GZIP_MARK = '1f8b';

/** UTF-8, read into the caller's memory. */
export interface TextStream {
  /** It gives no more than this. */
  maxBytes: number;
  /** Gives the number of bytes read, which is 0 only at the end. */
  read(into: Buffer): Promise<number>;
  close(): Promise<unknown>;
}

function streamOfChunks(chunks: AsyncGenerator<Buffer>): TextStream {
  let rest: Buffer = Buffer.alloc(0);
  return {
    maxBytes: Infinity,
    async read(into) {
      while (rest.length === 0) {
        const { done, value } = await chunks.next();
        if (done) return 0;
        rest = value;
      }
      const count = rest.copy(into);
      rest = rest.subarray(count);
      return count;
    },
    close: () => chunks.return(undefined),
  };
}

function plainStream(file: FileHandle, size: number, report: Report): TextStream {
  let done = 0;
  return {
    maxBytes: size,
    async read(into) {
      if (done === size) return 0;
      const { bytesRead } = await file.read(into, 0, Math.min(into.length, size - done), done);
      report({ fraction: (done += bytesRead) / size });
      return bytesRead;
    },
    close: () => file.close(),
  };
}

async function* fileChunks(
  path: string,
  size: number,
  gzipped: boolean,
  report: Report,
): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // The pipeline passes a failure on to the stream that is being read.
  const chunks = gzipped ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined) : file;
  let unpacked = 0;
  try {
    for await (const chunk of chunks) {
      checkExpansion(file.bytesRead, (unpacked += chunk.length));
      report({ fraction: file.bytesRead / size });
      yield chunk;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new Refusal('this gzip file is cut short or damaged. Copy it again');
  }
}

const UTF_16_MARKS: Record<string, string | undefined> = { fffe: 'utf-16le', feff: 'utf-16be' };
const wideEncoding = (start: Buffer): string | undefined => UTF_16_MARKS[start.toString('hex', 0, 2)];

async function* asUtf8(chunks: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | null | undefined;
  for await (const chunk of chunks) {
    if (decoder === undefined) decoder = wideEncoding(chunk) ? new TextDecoder(wideEncoding(chunk)) : null;
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}

export async function openText(path: string, report: Report): Promise<TextStream> {
  const file = await open(path);
  const [{ size }, start] = [fstatSync(file.fd), Buffer.alloc(2)];
  readSync(file.fd, start, 0, 2, 0);
  const gzipped = start.toString('hex') === GZIP_MARK;
  if (!gzipped && !wideEncoding(start)) return plainStream(file, size, report);
  await file.close();
  return streamOfChunks(asUtf8(fileChunks(path, size, gzipped, report)));
}
