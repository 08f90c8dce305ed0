import { Refusal } from '../refusal.ts';

/** Of objects, branches and fields within each other. Real ones reach about ten. */
export const MAX_DEPTH = 200;

export const damage = (what: string): Refusal => new Refusal(`it is damaged (${what})`);

export function verify(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw damage(otherwise);
}

/** A TString starts with one byte of length, or with this and four more. */
const LONG_STRING = 255;

export function encodeString(text: string): Buffer {
  const length = Buffer.byteLength(text);
  const bytes = Buffer.allocUnsafe(length + (length < LONG_STRING ? 1 : 5));
  bytes[0] = Math.min(length, LONG_STRING);
  if (length >= LONG_STRING) bytes.writeInt32BE(length, 1);
  bytes.write(text, bytes.length - length);
  return bytes;
}

/** Reads big-endian numbers and strings in turn, and never past the end. */
export class Cursor {
  constructor(
    readonly buffer: Buffer,
    public position = 0,
  ) {}

  /** Moves on, and returns where it was. */
  skip(length: number): number {
    const start = this.position;
    verify(length >= 0 && start + length <= this.buffer.length, 'a record runs past its end');
    this.position += length;
    return start;
  }

  bytes(length: number): Buffer {
    return this.buffer.subarray(this.skip(length), this.position);
  }

  uint8(): number {
    return this.buffer[this.skip(1)];
  }

  uint16(): number {
    return this.buffer.readUInt16BE(this.skip(2));
  }

  int32(): number {
    return this.buffer.readInt32BE(this.skip(4));
  }

  uint32(): number {
    return this.buffer.readUInt32BE(this.skip(4));
  }

  /** For sizes and positions, which stay below 2^53. */
  int64(): number {
    return this.int32() * 2 ** 32 + this.uint32();
  }

  /** A position in the file, which takes eight bytes once the file has passed 2 GB. */
  pointer(wide: boolean): number {
    return wide ? this.int64() : this.uint32();
  }

  text(length: number): string {
    return this.buffer.toString('utf8', this.skip(length), this.position);
  }

  string(): string {
    const length = this.uint8();
    return this.text(length === LONG_STRING ? this.int32() : length);
  }
}
