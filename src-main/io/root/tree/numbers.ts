import { asBools, viewAs, widenUnsigned } from '../../arrays.ts';
import type { Numbers, NumberType } from '../table.ts';
import { Code } from './streamers.ts';

/** How a kind of number is stored in a tree. */
export interface NumberFormat {
  type: NumberType;
  width: number;
  /** May overwrite the bytes. */
  decode(bytes: Buffer): Numbers;
}

const format = (type: NumberType, width: number, decode: NumberFormat['decode']): NumberFormat => ({
  type,
  width,
  decode,
});

const int32 = format('int32', 4, (bytes) => viewAs(Int32Array, bytes.swap32()));
const int64 = format('int64', 8, (bytes) => viewAs(BigInt64Array, bytes.swap64()));
const uint64 = format('uint64', 8, (bytes) => viewAs(BigUint64Array, bytes.swap64()));

const PLAIN = new Map<number, NumberFormat>([
  [Code.bool, format('bool', 1, asBools)],
  [Code.char, format('int32', 1, (bytes) => new Int32Array(viewAs(Int8Array, bytes)))],
  [Code.uchar, format('int32', 1, (bytes) => new Int32Array(bytes))],
  [Code.short, format('int32', 2, (bytes) => new Int32Array(viewAs(Int16Array, bytes.swap16())))],
  [Code.ushort, format('int32', 2, (bytes) => new Int32Array(viewAs(Uint16Array, bytes.swap16())))],
  [Code.int, int32],
  [Code.counter, int32],
  [Code.uint, format('int64', 4, (bytes) => widenUnsigned(viewAs(Uint32Array, bytes.swap32())))],
  [Code.long, int64],
  [Code.long64, int64],
  [Code.ulong, uint64],
  [Code.ulong64, uint64],
  [Code.float, format('float32', 4, (bytes) => viewAs(Float32Array, bytes.swap32()))],
  [Code.double, format('float64', 8, (bytes) => viewAs(Float64Array, bytes.swap64()))],
]);

/** A number, or one of the multiples of pi that ROOT knows. */
function parseLimit(text: string): number {
  const limit = text.toLowerCase().replaceAll(' ', '');
  if (!limit.includes('pi')) return parseFloat(limit) || 0;
  const turns = /2\*?pi|twopi/.test(limit)
    ? 2
    : limit.includes('pi/2')
      ? 0.5
      : limit.includes('pi/4')
        ? 0.25
        : 1;
  return (limit.includes('-') ? -turns : turns) * Math.PI;
}

/** A byte of exponent, then the sign and the first bits of the mantissa in two more. */
function decodeTruncated(bytes: Buffer, bits: number): Float32Array {
  const words = new Uint32Array(bytes.length / 3);
  const sign = 1 << (bits + 1);
  for (let i = 0; i < words.length; i++) {
    const mantissa = (bytes[3 * i + 1] << 8) | bytes[3 * i + 2];
    words[i] =
      (mantissa & sign ? 1 << 31 : 0) | (bytes[3 * i] << 23) | ((mantissa & (sign - 1)) << (23 - bits));
  }
  return new Float32Array(words.buffer);
}

const FLOAT16_BITS = 12;
const MAX_MANTISSA_BITS = 14;

/** Float16_t and Double32_t, whose packing is set by "[min,max]" or "[min,max,bits]" in the title. */
function packedFormat(type: 'float32' | 'float64', title: string): NumberFormat {
  const [, low = '', high = '', precision = ''] =
    /\[([^[\],]*),([^[\],]*)(?:,([^[\]]*))?\]/.exec(title) ?? [];
  const [min, max, asked] = [parseLimit(low), parseLimit(high), parseInt(precision)];
  const bits = asked >= 2 && asked <= 32 ? asked : 32;
  const Kind = type === 'float32' ? Float32Array : Float64Array;
  if (min < max) {
    const factor = Math.min(2 ** bits, 2 ** 32 - 1) / (max - min);
    return format(type, 4, (bytes) => {
      const steps = viewAs(Uint32Array, bytes.swap32());
      const values = new Kind(steps.length);
      for (let i = 0; i < steps.length; i++) values[i] = steps[i] / factor + min;
      return values;
    });
  }
  if (bits <= MAX_MANTISSA_BITS) return format(type, 3, (bytes) => new Kind(decodeTruncated(bytes, bits)));
  if (type === 'float32') return format(type, 3, (bytes) => decodeTruncated(bytes, FLOAT16_BITS));
  return format(type, 4, (bytes) => new Float64Array(viewAs(Float32Array, bytes.swap32())));
}

export function numberFormat(code: number | undefined, title = ''): NumberFormat | undefined {
  if (code === Code.float16) return packedFormat('float32', title);
  if (code === Code.double32) return packedFormat('float64', title);
  return code === undefined ? undefined : PLAIN.get(code);
}

const SPELLINGS: [number, ...string[]][] = [
  [Code.bool, 'bool', 'Bool_t'],
  [Code.char, 'char', 'signed char', 'Char_t', 'int8_t'],
  [Code.uchar, 'unsigned char', 'UChar_t', 'uint8_t'],
  [Code.short, 'short', 'Short_t', 'int16_t'],
  [Code.ushort, 'unsigned short', 'UShort_t', 'uint16_t'],
  [Code.int, 'int', 'Int_t', 'int32_t'],
  [Code.uint, 'unsigned int', 'unsigned', 'UInt_t', 'uint32_t'],
  [Code.long64, 'long', 'long long', 'Long_t', 'Long64_t', 'int64_t'],
  [Code.ulong64, 'unsigned long', 'unsigned long long', 'ULong_t', 'ULong64_t', 'uint64_t', 'size_t'],
  [Code.float, 'float', 'Float_t'],
  [Code.double, 'double', 'Double_t'],
  [Code.float16, 'Float16_t'],
  [Code.double32, 'Double32_t'],
];

export const codeOfTypeName = (name: string): number | undefined =>
  SPELLINGS.find((spellings) => spellings.includes(name))?.[0];
