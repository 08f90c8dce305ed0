import type { ValueType } from '../../contract/sources.ts';
import { asBools, viewAs, widenHalves, widenUnsigned } from '../arrays.ts';
import type { Values } from '../batch.ts';
import type { Field } from './header.ts';

/** By NumPy's letter and size, the type and how little-endian bytes become it. */
const NUMERIC: Record<string, [ValueType, (bytes: Buffer) => Values] | undefined> = {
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

const OTHER_KINDS: Record<string, string | undefined> = {
  c: 'complex numbers',
  f: 'extended-precision numbers',
  m: 'time spans',
  M: 'dates',
};

export function valueType({ kind, bytes }: Field): ValueType | null {
  return (kind === 'S' || kind === 'U') && bytes > 0 ? 'text' : (NUMERIC[kind + bytes]?.[0] ?? null);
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

/** A field's values, from their bytes end to end, which it may overwrite. */
export function decodeValues(field: Field, data: Buffer): Values {
  const { kind, bytes, bigEndian } = field;
  const decode = NUMERIC[kind + bytes]?.[1];
  if (!decode)
    return Array.from({ length: data.length / bytes }, (_, index) => getText(field, data, index * bytes));
  if (!bigEndian || bytes === 1) return decode(data);
  return decode(bytes === 2 ? data.swap16() : bytes === 4 ? data.swap32() : data.swap64());
}
