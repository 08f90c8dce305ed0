import { encodeString } from '../cursor.ts';
import { BYTE_COUNT_FLAG } from '../tree/object-cursor.ts';

/** Gathers big-endian numbers and strings. */
export class ByteWriter {
  length = 0;
  private readonly parts: Buffer[] = [];

  bytes(part: Buffer): this {
    this.parts.push(part);
    this.length += part.length;
    return this;
  }

  private field(size: number): Buffer {
    const part = Buffer.allocUnsafe(size);
    this.bytes(part);
    return part;
  }

  /** Signed or not, as only the lowest bytes are kept. */
  integers(size: 1 | 2 | 4 | 8, ...values: number[]): this {
    for (const value of values) {
      const wide = Buffer.allocUnsafe(8);
      wide.writeBigInt64BE(BigInt(value));
      this.bytes(wide.subarray(8 - size));
    }
    return this;
  }

  float32(value: number): void {
    this.field(4).writeFloatBE(value);
  }

  float64(value: number): void {
    this.field(8).writeDoubleBE(value);
  }

  strings(...texts: string[]): this {
    for (const text of texts) this.bytes(encodeString(text));
    return this;
  }

  /** Puts the length of what `write` adds in front of it. */
  counted(write: () => void): void {
    const count = this.field(4);
    const start = this.length;
    write();
    count.writeUInt32BE(BYTE_COUNT_FLAG + this.length - start);
  }

  finish(): Buffer {
    return Buffer.concat(this.parts);
  }
}
