import type { FileHandle } from 'node:fs/promises';
import type { Span } from '../../numerics/slices.ts';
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

/** Gives a `readBytes` that is told which span comes next, and fetches that while its caller works on this one. */
export function readingAhead(file: FileHandle): (span: Span, next?: Span) => Promise<Buffer> {
  let ahead: { span: Span; bytes: Promise<Buffer> } | undefined;
  return async ([position, length], next) => {
    const early = ahead?.span[0] === position && ahead.span[1] === length ? ahead.bytes : undefined;
    const bytes = await (early ?? readBytes(file, position, length));
    ahead = next && { span: next, bytes: readBytes(file, ...next) };
    ahead?.bytes.catch(() => undefined); // It is awaited later, if at all.
    return bytes;
  };
}
