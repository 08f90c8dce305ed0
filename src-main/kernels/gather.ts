import type { Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';
import type { Columns } from './matrix.ts';
import { argsort } from './sort.ts';

const native = kernels<{
  gatherRows(values: Uint8Array, elementBytes: number, rows: Rows, gathered: Uint8Array): void;
  gatherPoints(columns: Columns, rows: Rows, points: Float32Array): void;
  hashKeys(keys: Uint32Array, salt: number, hashes: Uint32Array): void;
}>();

/** A view, not a copy. */
export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);

/** A new array of the values at `rows`, which may be in any order and may repeat. */
export function gather<T extends NodeJS.TypedArray>(values: T, rows: Rows): T {
  const gathered = new (values.constructor as new (length: number) => T)(rows.length);
  native.gatherRows(bytesOf(values), values.BYTES_PER_ELEMENT, rows, bytesOf(gathered));
  return gathered;
}

/** The events at `rows`, as a matrix with one row each. */
export function byRow(columns: Columns, rows: Rows): Float32Array {
  const points = new Float32Array(rows.length * columns.length);
  native.gatherPoints(columns, rows, points);
  return points;
}

/** The positions of the keys in a random order, in which equal keys stay together. */
export function shuffledPositions(keys: Uint32Array, salt: number): Uint32Array {
  const hashes = new Uint32Array(keys.length);
  native.hashKeys(keys, salt, hashes);
  return argsort(hashes);
}
