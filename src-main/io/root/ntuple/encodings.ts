import { bytesOf } from '../../../kernels/gather.ts';
import { interleaveBytes } from '../../../kernels/unpack.ts';
import { viewAs, widenHalves } from '../../arrays.ts';
import type { StoredColumn } from './descriptor.ts';

/** Unpacks one page. May overwrite the bytes. */
type Decode = (bytes: Uint8Array, count: number, column: StoredColumn) => NodeJS.TypedArray;

interface Encoding {
  /** The least and most bits that an element may take. */
  bits: [number, number];
  decode: Decode;
}

const split =
  (decode: Decode): Decode =>
  (bytes, count, column) => {
    interleaveBytes(bytes, column.bits / 8);
    return decode(bytes, count, column);
  };

const unzigzag: Decode = (bytes, count, { bits }) => {
  const values = bits === 16 ? viewAs(Uint16Array, bytes) : viewAs(Uint32Array, bytes);
  const signed = new Int32Array(count);
  for (let i = 0; i < count; i++) signed[i] = (values[i] >>> 1) ^ -(values[i] & 1);
  return signed;
};

function unzigzag64(bytes: Uint8Array): BigInt64Array {
  const halves = viewAs(Int32Array, bytes);
  for (let i = 0; i < halves.length; i += 2) {
    const sign = -(halves[i] & 1);
    halves[i] = ((halves[i] >>> 1) | (halves[i + 1] << 31)) ^ sign;
    halves[i + 1] = (halves[i + 1] >>> 1) ^ sign;
  }
  return viewAs(BigInt64Array, bytesOf(halves));
}

/** Elements of `bits` bits each, the least significant first. */
function unpackBits(bytes: Uint8Array, count: number, bits: number): Uint32Array {
  const words = new Uint32Array(Math.ceil(bytes.length / 4) + 1);
  new Uint8Array(words.buffer).set(bytes);
  const values = new Uint32Array(count);
  const mask = 0xffffffff >>> (32 - bits);
  for (let i = 0, word = 0, shift = 0; i < count; i++) {
    values[i] = ((words[word] >>> shift) | (shift ? words[word + 1] << (32 - shift) : 0)) & mask;
    word += (shift + bits) >> 5;
    shift = (shift + bits) & 31;
  }
  return values;
}

const real16: Decode = (bytes) => widenHalves(viewAs(Uint16Array, bytes));

const truncated: Decode = (bytes, count, { bits }) =>
  new Float32Array(unpackBits(bytes, count, bits).map((value) => value << (32 - bits)).buffer);

const quantised: Decode = (bytes, count, { bits, min, max }) => {
  const step = (max - min) / (2 ** bits - 1);
  return new Float64Array(unpackBits(bytes, count, bits)).map((steps) => steps * step + min);
};

/** Where each collection ends, counted from the start of the cluster. */
const index: Decode = (bytes, count, { bits }) => {
  const words = viewAs(Uint32Array, bytes);
  if (bits === 32) return new Float64Array(words);
  const ends = new Float64Array(count);
  for (let i = 0; i < count; i++) ends[i] = words[2 * i] + words[2 * i + 1] * 2 ** 32;
  return ends;
};

const deltaIndex: Decode = (bytes, count, column) => {
  const ends = index(bytes, count, column) as Float64Array;
  for (let i = 1; i < count; i++) ends[i] += ends[i - 1];
  return ends;
};

const plain =
  (Kind: Parameters<typeof viewAs<NodeJS.TypedArray>>[0]): Decode =>
  (bytes) =>
    viewAs(Kind, bytes);

const fixed = (bits: number, decode: Decode): Encoding => ({ bits: [bits, bits], decode });

const ENCODINGS = new Map<number, Encoding>([
  [0x00, fixed(1, (bytes, count) => unpackBits(bytes, count, 1))],
  [0x01, fixed(8, plain(Uint8Array))],
  [0x02, fixed(8, plain(Int8Array))],
  [0x03, fixed(8, plain(Int8Array))],
  [0x04, fixed(8, plain(Uint8Array))],
  [0x05, fixed(16, plain(Int16Array))],
  [0x06, fixed(16, plain(Uint16Array))],
  [0x07, fixed(32, plain(Int32Array))],
  [0x08, fixed(32, plain(Uint32Array))],
  [0x09, fixed(64, plain(BigInt64Array))],
  [0x0a, fixed(64, plain(BigUint64Array))],
  [0x0b, fixed(16, real16)],
  [0x0c, fixed(32, plain(Float32Array))],
  [0x0d, fixed(64, plain(Float64Array))],
  [0x0e, fixed(32, index)],
  [0x0f, fixed(64, index)],
  [0x11, fixed(16, split(unzigzag))],
  [0x12, fixed(16, split(plain(Uint16Array)))],
  [0x13, fixed(32, split(unzigzag))],
  [0x14, fixed(32, split(plain(Uint32Array)))],
  [0x15, fixed(64, split(unzigzag64))],
  [0x16, fixed(64, split(plain(BigUint64Array)))],
  [0x17, fixed(16, split(real16))],
  [0x18, fixed(32, split(plain(Float32Array)))],
  [0x19, fixed(64, split(plain(Float64Array)))],
  [0x1a, fixed(32, split(deltaIndex))],
  [0x1b, fixed(64, split(deltaIndex))],
  [0x1c, { bits: [10, 31], decode: truncated }],
  [0x1d, { bits: [1, 32], decode: quantised }],
]);

export function isKnownEncoding({ encoding, bits }: StoredColumn): boolean {
  const range = ENCODINGS.get(encoding)?.bits;
  return range !== undefined && bits >= range[0] && bits <= range[1];
}

export const decodePage: Decode = (bytes, count, column) =>
  (ENCODINGS.get(column.encoding) as Encoding).decode(bytes, count, column);
