// From a file's bytes to the arrays of a batch. Typed arrays' own `map` is several times slower than a loop.
import { reverseBytes } from '../kernels/unpack.ts';
import { borrow } from '../numerics/spare-memory.ts';

export const ARRAYS = {
  bool: Uint8Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};
export type NumberType = keyof typeof ARRAYS;
export type Numbers = (typeof ARRAYS)[NumberType]['prototype'];

/** By their names in SQL, the types that DuckDB lays out as arrays. */
export const SQL_ARRAYS = {
  BOOLEAN: Uint8Array,
  UTINYINT: Uint8Array,
  USMALLINT: Uint16Array,
  UINTEGER: Uint32Array,
  INTEGER: Int32Array,
  BIGINT: BigInt64Array,
  UBIGINT: BigUint64Array,
  FLOAT: Float32Array,
  DOUBLE: Float64Array,
};

interface ArrayKind<T> {
  BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, offset: number, length: number): T;
}

/** Views bytes as numbers, and copies them only if they are not aligned. */
export function viewAs<T>(Kind: ArrayKind<T>, bytes: Uint8Array): T {
  const aligned = bytes.byteOffset % Kind.BYTES_PER_ELEMENT === 0 ? bytes : new Uint8Array(bytes);
  return new Kind(aligned.buffer as ArrayBuffer, aligned.byteOffset, bytes.length / Kind.BYTES_PER_ELEMENT);
}

export function widenUnsigned(values: Uint32Array): BigInt64Array {
  const halves = viewAs(Uint32Array, borrow(8 * values.length).fill(0));
  for (let i = 0; i < values.length; i++) halves[2 * i] = values[i];
  return new BigInt64Array(halves.buffer, halves.byteOffset, values.length);
}

function halfToNumber(half: number): number {
  const [exponent, fraction] = [(half >> 10) & 31, half & 1023];
  const special = fraction ? NaN : Infinity;
  const size =
    exponent === 31 ? special : exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  return half >> 15 ? -size : size;
}

export function widenHalves(halves: Uint16Array): Float32Array {
  const values = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) values[i] = halfToNumber(halves[i]);
  return values;
}

/** In place, makes 1 of any byte but 0. */
function asBools(bytes: Uint8Array): Uint8Array {
  const bools = viewAs(Uint8Array, bytes);
  for (let i = 0; i < bools.length; i++) bools[i] = (bools[i] + 255) >> 8;
  return bools;
}

/** Reverses, in place, the bytes of each number. */
export function swapBytes(bytes: Buffer, width: number): Buffer {
  if (width > 1) reverseBytes(bytes, width);
  return bytes;
}

/** By NumPy's letter and size, the type and how little-endian bytes become it. They may be overwritten. */
export const DTYPES: Record<string, [NumberType, (bytes: Buffer) => Numbers]> = {
  b1: ['bool', asBools],
  i1: ['int32', (bytes) => new Int32Array(viewAs(Int8Array, bytes))],
  u1: ['int32', (bytes) => new Int32Array(bytes)],
  i2: ['int32', (bytes) => new Int32Array(viewAs(Int16Array, bytes))],
  u2: ['int32', (bytes) => new Int32Array(viewAs(Uint16Array, bytes))],
  i4: ['int32', (bytes) => viewAs(Int32Array, bytes)],
  u4: ['int64', (bytes) => widenUnsigned(viewAs(Uint32Array, bytes))],
  i8: ['int64', (bytes) => viewAs(BigInt64Array, bytes)],
  u8: ['uint64', (bytes) => viewAs(BigUint64Array, bytes)],
  f2: ['float32', (bytes) => widenHalves(viewAs(Uint16Array, bytes))],
  f4: ['float32', (bytes) => viewAs(Float32Array, bytes)],
  f8: ['float64', (bytes) => viewAs(Float64Array, bytes)],
};

/** The offsets of lists that are all of one length. */
export function evenOffsets(entries: number, length: number): Uint32Array {
  const offsets = new Uint32Array(entries + 1);
  for (let entry = 1; entry <= entries; entry++) offsets[entry] = entry * length;
  return offsets;
}
