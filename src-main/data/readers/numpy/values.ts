import type { ValueType } from '../../../contract/sources.ts';
import type { Values } from '../reader.ts';
import type { Field } from './header.ts';

type Get<T> = (view: DataView, at: number, littleEndian: boolean) => T;

interface Numeric {
  type: ValueType;
  array: new (length: number) => Exclude<Values, unknown[]>;
  get: Get<number | bigint>;
}

function getFloat16(view: DataView, at: number, littleEndian: boolean): number {
  const bits = view.getUint16(at, littleEndian);
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const finite = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? NaN : Infinity);
}

const int32 = (get: Get<number>): Numeric => ({ type: 'int32', array: Int32Array, get });

const NUMERIC: Record<string, Numeric | undefined> = {
  b1: { type: 'bool', array: Uint8Array, get: (view, at) => view.getUint8(at) },
  i1: int32((view, at) => view.getInt8(at)),
  u1: int32((view, at) => view.getUint8(at)),
  i2: int32((view, at, little) => view.getInt16(at, little)),
  u2: int32((view, at, little) => view.getUint16(at, little)),
  i4: int32((view, at, little) => view.getInt32(at, little)),
  u4: { type: 'int64', array: BigInt64Array, get: (view, at, little) => BigInt(view.getUint32(at, little)) },
  i8: { type: 'int64', array: BigInt64Array, get: (view, at, little) => view.getBigInt64(at, little) },
  u8: { type: 'uint64', array: BigUint64Array, get: (view, at, little) => view.getBigUint64(at, little) },
  f2: { type: 'float32', array: Float32Array, get: getFloat16 },
  f4: { type: 'float32', array: Float32Array, get: (view, at, little) => view.getFloat32(at, little) },
  f8: { type: 'float64', array: Float64Array, get: (view, at, little) => view.getFloat64(at, little) },
};

const OTHER_KINDS: Record<string, string | undefined> = {
  c: 'complex numbers',
  f: 'extended-precision numbers',
  m: 'time spans',
  M: 'dates',
};

export function valueType({ kind, bytes }: Field): ValueType | null {
  return kind === 'S' || kind === 'U' ? 'text' : (NUMERIC[kind + bytes]?.type ?? null);
}

export const describeKind = ({ kind }: Field): string => OTHER_KINDS[kind] ?? 'raw records';

function getText({ kind, bytes, bigEndian }: Field, data: Buffer, at: number): string {
  if (kind === 'S') return data.toString('utf8', at, at + bytes).split('\0', 1)[0];
  let text = '';
  for (const end = at + bytes; at < end; at += 4) {
    const code = bigEndian ? data.readUInt32BE(at) : data.readUInt32LE(at);
    if (code === 0) break;
    text += code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd';
  }
  return text;
}

/** From each of `rows` rows, `stride` bytes apart, the field's `perRow` values. */
export function gatherValues(
  field: Field,
  data: Buffer,
  rows: number,
  stride: number,
  perRow: number,
): Values {
  const { bytes, offset } = field;
  const numeric = NUMERIC[field.kind + bytes];
  if (!numeric) {
    return Array.from({ length: rows * perRow }, (_, index) =>
      getText(field, data, offset + Math.floor(index / perRow) * stride + (index % perRow) * bytes),
    );
  }
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const values = new numeric.array(rows * perRow);
  const { get } = numeric;
  const littleEndian = !field.bigEndian;
  for (let row = 0, index = 0; row < rows; row++) {
    for (let item = 0; item < perRow; item++) {
      values[index++] = get(view, offset + row * stride + item * bytes, littleEndian);
    }
  }
  return values;
}
