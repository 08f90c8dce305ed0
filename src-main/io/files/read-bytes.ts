import type { FileHandle } from 'node:fs/promises';
import { borrow } from '../../numerics/spare-memory.ts';

const MAX_BYTES_PER_READ = 2 ** 30;

/** It gives fewer bytes only where the file ends. */
export async function readBytes(
  file: FileHandle,
  position: number,
  length: number,
  into: Buffer = borrow(length),
): Promise<Buffer> {
  let done = 0;
  while (done < length) {
    const { bytesRead } = await file.read(
      into,
      done,
      Math.min(length - done, MAX_BYTES_PER_READ),
      position + done,
    );
    if (bytesRead === 0) break;
    done += bytesRead;
  }
  return into.subarray(0, done);
}
