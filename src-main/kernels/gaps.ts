// A flag is a byte that is 0 for a missing value. Bits say the same, from a byte's lowest.
import { borrow } from '../numerics/spare-memory.ts';
import { kernels } from './addon.ts';
import { bytesOf } from './gather.ts';
import { hasNaN } from './stored.ts';

const native = kernels<{
  packBits(flags: Uint8Array, bits: Uint8Array): number;
  keepFlagsOfBits(bits: Uint8Array, flags: Uint8Array): void;
  closeGaps(
    values: Uint8Array,
    width: number,
    areFloats: boolean,
    bits: Uint8Array,
    kept: Uint8Array,
  ): number;
}>();

/** Their memory is borrowed. */
export const allFlags = (count: number): Uint8Array => new Uint8Array(borrow(count).buffer, 0, count).fill(1);

/** The bytes of the values that are present. */
export interface Closed {
  kept: Uint8Array;
  /** Which are present, if any is missing. */
  gaps?: Gaps;
}

export interface Gaps {
  bits: Uint8Array;
  zeros: number;
}

const roomForBits = (count: number): Uint8Array => Buffer.allocUnsafe(Math.ceil(count / 8));

export function packBits(flags: Uint8Array): Gaps {
  const bits = roomForBits(flags.length);
  return { bits, zeros: flags.length - native.packBits(flags, bits) };
}

/** Clears, in place, each flag whose bit is not set. */
export function keepFlagsOfBits(bits: Uint8Array, flags: Uint8Array): Uint8Array {
  native.keepFlagsOfBits(bits, flags);
  return flags;
}

/** Leaves out NaN, and values whose flag is 0. Where there are gaps, `kept` is borrowed, and elsewhere it is the values' own. */
export function closeGaps(values: NodeJS.TypedArray, valid?: Uint8Array): Closed {
  const areFloats = values instanceof Float32Array || values instanceof Float64Array;
  if (!valid?.includes(0) && !(areFloats && hasNaN(values))) return { kept: bytesOf(values) };
  const [kept, width] = [borrow(values.byteLength), values.BYTES_PER_ELEMENT];
  const bits = valid ? packBits(valid).bits : roomForBits(values.length).fill(255);
  const count = native.closeGaps(bytesOf(values), width, areFloats, bits, kept);
  return { kept: kept.subarray(0, width * count), gaps: { bits, zeros: values.length - count } };
}
