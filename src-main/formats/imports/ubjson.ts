// Universal Binary JSON, draft 12, in which XGBoost saves a model unless its name ends in .json.
import { InputError } from '../../contract/errors.ts';

const MAX_DEPTH = 30;

const NUMBERS: Record<string, [bytes: number, read: (bytes: Buffer, at: number) => number] | undefined> = {
  i: [1, (bytes, at) => bytes.readInt8(at)],
  U: [1, (bytes, at) => bytes.readUInt8(at)],
  I: [2, (bytes, at) => bytes.readInt16BE(at)],
  l: [4, (bytes, at) => bytes.readInt32BE(at)],
  L: [8, (bytes, at) => Number(bytes.readBigInt64BE(at))],
  d: [4, (bytes, at) => bytes.readFloatBE(at)],
  D: [8, (bytes, at) => bytes.readDoubleBE(at)],
};

/** `number` gives what stands for each number, as JSON has no NaN. */
export function parseUbjson(bytes: Buffer, number: (value: number) => unknown): unknown {
  let position = 0;
  function check(condition: unknown): asserts condition {
    if (!condition) throw new InputError('it is cut short or damaged');
  }
  function skip(length: number): number {
    check(Number.isInteger(length) && length >= 0 && position + length <= bytes.length);
    return (position += length) - length;
  }
  const marker = (): string => String.fromCharCode(bytes[skip(1)]);
  const takes = (wanted: string): boolean => bytes[position] === wanted.charCodeAt(0) && ++position > 0;

  function numberOf(type: string): number {
    const format = NUMBERS[type];
    check(format);
    return format[1](bytes, skip(format[0]));
  }
  const text = (): string => bytes.toString('utf8', skip(numberOf(marker())), position);

  /** A container may give its items' one type, and their number in place of its end. */
  function items<T>(end: string, item: (type?: string) => T): T[] {
    const type = takes('$') ? marker() : undefined;
    const count = takes('#') ? numberOf(marker()) : undefined;
    check(type === undefined || (count !== undefined && NUMBERS[type]));
    const found: T[] = [];
    while (count === undefined ? !takes(end) : found.length < count) found.push(item(type));
    return found;
  }

  function value(depth: number, type = marker()): unknown {
    check(depth < MAX_DEPTH);
    if (type === '[') return items(']', (own) => value(depth + 1, own));
    if (type === '{') return Object.fromEntries(items('}', (own) => [text(), value(depth + 1, own)]));
    if (type === 'S') return text();
    if (type === 'T' || type === 'F') return type === 'T';
    return type === 'Z' ? null : number(numberOf(type));
  }
  return value(0);
}
