// Follows the RNTuple Binary Format Specification 1.0.1.0.
import { xxhash3 } from 'hash-wasm';
import { decompress } from '../compression.ts';
import { Refusal } from '../../refusal.ts';
import { Cursor, verify } from '../cursor.ts';
import type { RootFile } from '../file.ts';

export interface Locator {
  position: number;
  storedSize: number;
}

export interface EnvelopeLink extends Locator {
  size: number;
}

export const CHECKSUM_SIZE = 8;
const LARGE_LOCATOR = 1;

/** `stated` is an XXH3 hash, with its most significant byte first. */
export async function verifyChecksum(content: Buffer, stated: Buffer): Promise<void> {
  verify((await xxhash3(content)) === stated.toString('hex'), 'part of an RNTuple fails its checksum');
}

/** Checks bytes against the little-endian XXH3 hash that ends them, and returns them without it. */
export async function withoutChecksum(bytes: Buffer): Promise<Buffer> {
  const content = bytes.subarray(0, -CHECKSUM_SIZE);
  await verifyChecksum(content, Buffer.from(bytes.subarray(-CHECKSUM_SIZE)).reverse());
  return content;
}

/** Inside an envelope everything is little-endian, and comes in frames that later versions may lengthen. */
export class FrameCursor extends Cursor {
  override uint16(): number {
    return this.buffer.readUInt16LE(this.skip(2));
  }

  override int32(): number {
    return this.buffer.readInt32LE(this.skip(4));
  }

  override uint32(): number {
    return this.buffer.readUInt32LE(this.skip(4));
  }

  override int64(): number {
    return this.uint32() + this.int32() * 2 ** 32;
  }

  override string(): string {
    return this.text(this.uint32());
  }

  float64(): number {
    return this.buffer.readDoubleLE(this.skip(8));
  }

  /** Steps over a record or list frame, and returns a cursor for its contents. */
  frame(): FrameCursor {
    return new FrameCursor(this.bytes(Math.abs(this.int64()) - 8));
  }

  /** The items of the list frame that this cursor is at the start of. */
  items<T>(read: (cursor: FrameCursor) => T): T[] {
    const items: T[] = [];
    for (const count = this.uint32(); items.length < count;) items.push(read(this));
    return items;
  }

  /** A list frame of frames. */
  frames(): FrameCursor[] {
    return this.frame().items((list) => list.frame());
  }

  locator(): Locator {
    const head = this.int32();
    if (head >= 0) return { storedSize: head, position: this.int64() };
    if (-head >> 24 !== LARGE_LOCATOR) throw new Refusal('its RNTuple keeps its pages outside the file');
    return { storedSize: this.int64(), position: this.int64() };
  }

  featureFlags(): void {
    if (this.int64() !== 0) throw new Refusal('its RNTuple uses features newer than format 1.0');
  }
}

export async function readEnvelope(file: RootFile, link: EnvelopeLink): Promise<FrameCursor> {
  const bytes = await decompress(file.read(link.position, link.storedSize), link.size);
  const envelope = new FrameCursor(await withoutChecksum(bytes));
  envelope.skip(8); // Its type and length.
  return envelope;
}
