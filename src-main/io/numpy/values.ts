import type { ValueType } from '../../contract/sources.ts';
import { DTYPES, swapBytes } from '../arrays.ts';
import type { Values } from '../batch.ts';
import type { Field } from './header.ts';

const OTHER_KINDS: Record<string, string | undefined> = {
  c: 'complex numbers',
  f: 'extended-precision numbers',
  m: 'time spans',
  M: 'dates',
  O: 'values of varying length within a record',
};

export function valueType({ kind, bytes }: Field): ValueType | null {
  return (kind === 'S' || kind === 'U') && bytes > 0 ? 'text' : (DTYPES[kind + bytes]?.[0] ?? null);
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
  const decode = DTYPES[kind + bytes]?.[1];
  if (decode) return decode(bigEndian ? swapBytes(data, bytes) : data);
  return Array.from({ length: data.length / bytes }, (_, index) => {
    const text = getText(field, data, index * bytes);
    return text === field.missing ? null : text;
  });
}
