import { verify } from './damage.ts';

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

  /** A TString: one byte of length, or 255 and four more. */
  string(): string {
    const length = this.uint8();
    return this.text(length === 255 ? this.int32() : length);
  }
}
