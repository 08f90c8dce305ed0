import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { sum } from 'd3-array';
import { type Entry, openPromise } from 'yauzl';
import { checkExpansion } from './limits.ts';
import { Refusal } from './refusal.ts';

export interface ZipMember {
  name: string;
  /** Unpacked. */
  bytes: number;
  /** Fails at the end if the size or the checksum is wrong. */
  chunks(): AsyncGenerator<Buffer>;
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
    let checksum = 0;
    try {
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      damaged(error);
    }
    if (checksum !== entry.crc32) damaged(null);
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
