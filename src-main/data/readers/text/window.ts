import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Report } from '../../../contract/progress.ts';
import { checkExpansion, MAX_LINE_BYTES, unreadableFile } from '../limits.ts';

const CHUNK_BYTES = 2 ** 20;
const WINDOW_BYTES = 2 * MAX_LINE_BYTES;

/** Each chunk is overwritten by the next, as fresh memory costs more than the reading. */
async function* plainBytes(path: string, size: number, report: Report): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const room = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES));
    for (let done = 0; ;) {
      const { bytesRead } = await file.read(room, 0, room.length, done);
      if (bytesRead === 0) return;
      report({ fraction: (done += bytesRead) / size });
      yield room.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

async function* gunzippedBytes(path: string, size: number, report: Report): AsyncGenerator<Buffer> {
  const file = createReadStream(path);
  let unpacked = 0;
  try {
    // The pipeline passes a failure on to the stream that is being read.
    for await (const chunk of pipeline(file, createGunzip({ chunkSize: 2 ** 18 }), () => undefined)) {
      checkExpansion(path, file.bytesRead, (unpacked += chunk.length));
      report({ fraction: file.bytesRead / size });
      yield chunk;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw unreadableFile(path, 'this gzip file is cut short or damaged. Copy it again.');
  }
}

/** A text file as UTF-8, with no byte-order mark. */
export async function* textChunks(path: string, gzipped: boolean, report: Report): AsyncGenerator<Buffer> {
  const { size } = await stat(path);
  let decoder: InstanceType<typeof TextDecoder> | null | undefined;
  for await (let chunk of (gzipped ? gunzippedBytes : plainBytes)(path, size, report)) {
    if (decoder === undefined) {
      const mark = chunk.toString('hex', 0, 3);
      decoder = /^(fffe|feff)/.test(mark)
        ? new TextDecoder(chunk[0] === 0xff ? 'utf-16le' : 'utf-16be')
        : null;
      if (mark === 'efbbbf') chunk = chunk.subarray(3);
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}

/** The next several megabytes of a text. */
export class TextWindow {
  /** Whether `text` runs to the end. */
  complete = false;
  text = Buffer.alloc(0);
  #room = Buffer.alloc(0);
  readonly #path: string;
  readonly #chunks: AsyncGenerator<Buffer>;

  constructor(path: string, chunks: AsyncGenerator<Buffer>) {
    this.#path = path;
    this.#chunks = chunks;
  }

  /** Drops `bytes` from the front. What is left is topped up once it might not hold a whole line. */
  async advance(bytes: number): Promise<void> {
    this.text = this.text.subarray(bytes);
    if (this.complete || this.text.length > MAX_LINE_BYTES) return;
    let length = this.text.copy(this.#room);
    while (length < WINDOW_BYTES && !this.complete) {
      const { done, value: chunk } = await this.#chunks.next();
      if (done) this.complete = true;
      else length = this.#append(chunk, length);
    }
    this.text = this.#room.subarray(0, length);
  }

  async close(): Promise<void> {
    await this.#chunks.return(undefined);
  }

  #append(chunk: Buffer, length: number): number {
    if (chunk.includes(0)) {
      throw unreadableFile(
        this.#path,
        'it holds zero bytes, so it is damaged, or is not a ROOT, text, Parquet, Excel or NumPy file.',
      );
    }
    if (length + chunk.length > this.#room.length) {
      const larger = Buffer.allocUnsafe(2 * (length + chunk.length));
      this.#room.copy(larger, 0, 0, length);
      this.#room = larger;
    }
    return length + chunk.copy(this.#room, length);
  }
}
