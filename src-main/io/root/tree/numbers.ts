import { DTYPES, type Numbers, type NumberType, swapBytes, viewAs } from '../../arrays.ts';
import { Code } from './streamers.ts';

/** How a kind of number is stored in a tree. */
export interface NumberFormat {
  type: NumberType;
  width: number;
  /** May overwrite the bytes. */
  decode(bytes: Buffer): Numbers;
}

/** Each plain number's code, its NumPy type, and the ways to spell it in C++. */
const PLAIN: [code: number, dtype: string, ...spellings: string[]][] = [
  [Code.bool, 'b1', 'bool', 'Bool_t'],
  [Code.char, 'i1', 'char', 'signed char', 'Char_t', 'int8_t'],
  [Code.uchar, 'u1', 'unsigned char', 'UChar_t', 'uint8_t'],
  [Code.short, 'i2', 'short', 'Short_t', 'int16_t'],
  [Code.ushort, 'u2', 'unsigned short', 'UShort_t', 'uint16_t'],
  [Code.int, 'i4', 'int', 'Int_t', 'int32_t'],
  [Code.counter, 'i4'],
  [Code.uint, 'u4', 'unsigned int', 'unsigned', 'UInt_t', 'uint32_t'],
  [Code.long, 'i8', 'long', 'Long_t'],
  [Code.long64, 'i8', 'long long', 'Long64_t', 'int64_t'],
  [Code.ulong, 'u8', 'unsigned long', 'ULong_t', 'size_t'],
  [Code.ulong64, 'u8', 'unsigned long long', 'ULong64_t', 'uint64_t'],
  [Code.float, 'f4', 'float', 'Float_t'],
  [Code.double, 'f8', 'double', 'Double_t'],
];

const FORMATS = new Map(
  PLAIN.map(([code, dtype]): [number, NumberFormat] => {
    const [[type, decode], width] = [DTYPES[dtype], Number(dtype[1])];
    return [code, { type, width, decode: (bytes) => decode(swapBytes(bytes, width)) }];
  }),
);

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
  const format = (width: number, decode: NumberFormat['decode']): NumberFormat => ({ type, width, decode });
  const Kind = type === 'float32' ? Float32Array : Float64Array;
  if (min < max) {
    const factor = Math.min(2 ** bits, 2 ** 32 - 1) / (max - min);
    return format(4, (bytes) => {
      const steps = viewAs(Uint32Array, bytes.swap32());
      const values = new Kind(steps.length);
      for (let i = 0; i < steps.length; i++) values[i] = steps[i] / factor + min;
      return values;
    });
  }
  if (bits <= MAX_MANTISSA_BITS) return format(3, (bytes) => new Kind(decodeTruncated(bytes, bits)));
  if (type === 'float32') return format(3, (bytes) => decodeTruncated(bytes, FLOAT16_BITS));
  return format(4, (bytes) => new Float64Array(viewAs(Float32Array, bytes.swap32())));
}

export function numberFormat(code: number | undefined, title = ''): NumberFormat | undefined {
  if (code === Code.float16) return packedFormat('float32', title);
  if (code === Code.double32) return packedFormat('float64', title);
  return code === undefined ? undefined : FORMATS.get(code);
}

export function codeOfTypeName(name: string): number | undefined {
  if (name === 'Float16_t') return Code.float16;
  if (name === 'Double32_t') return Code.double32;
  return PLAIN.find((row) => row.includes(name, 2))?.[0];
}
