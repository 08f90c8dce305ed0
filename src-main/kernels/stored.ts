import type { ValueType } from '../contract/sources.ts';
import type { Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';
import { bytesOf } from './gather.ts';

/** In the order of `StoredType` in native/kernels/events/stored.h. */
const NUMBER_TYPES: ValueType[] = ['bool', 'int32', 'int64', 'uint64', 'float32', 'float64'];

/** A run of a column's rows that lies in one file, in Parquet's plain encoding. */
export interface Extent {
  path: string;
  type: ValueType;
  sentinels: number[];
  /** Three numbers for each page: where its values start, its rows, and how many of those have a value. */
  pages: number[];
}

/** By their numbers in parquet.thrift: none, Snappy, zstd and raw LZ4, in the order of `Codec` in native/kernels/events/parquet.h. */
export const CODECS = [0, 1, 6, 7];

/** A column's pages in one row group. */
export interface ColumnChunk {
  start: number;
  bytes: number;
  /** Missing ones too. */
  values: number;
  codec: number;
}

/** A column of any Parquet file that has one number for each row. */
export interface ParquetColumn {
  path: string;
  type: ValueType;
  isOptional: boolean;
  chunks: ColumnChunk[];
}

type Reader<T> = (extents: object[], rows: Rows | null, feature: Float32Array) => T;

const native = kernels<{
  readFeature: Reader<void>;
  readFeatureInBackground: Reader<Promise<void>>;
  readDoubles(extents: object[], rows: Rows, values: Float64Array): Promise<void>;
  unpackColumns(columns: object[], target: string): Promise<Float64Array[]>;
  makeFeature(values: Uint8Array, type: number, sentinels: number[], feature: Float32Array): void;
  floatsHaveNaN(values: Float32Array): boolean;
  doublesHaveNaN(values: Float64Array): boolean;
  hasInfinity(values: Float32Array): boolean;
}>();

export const numbered = (columns: readonly { type: ValueType }[]): object[] =>
  columns.map((column) => ({ ...column, type: NUMBER_TYPES.indexOf(column.type) }));

export function rowCountOf(extents: readonly Extent[]): number {
  let count = 0;
  for (const { pages } of extents) for (let at = 1; at < pages.length; at += 3) count += pages[at];
  return count;
}

/** A feature is float32, with NaN for a gap, a sentinel or a value that is not finite. */
export function readFeature(extents: readonly Extent[], rows: Rows): Float32Array {
  const feature = new Float32Array(rows.length);
  native.readFeature(numbered(extents), rows, feature);
  return feature;
}

/** Every row, off the event loop. */
export async function readWholeFeature(
  extents: readonly Extent[],
  into: Float32Array,
): Promise<Float32Array> {
  await native.readFeatureInBackground(numbered(extents), null, into);
  return into;
}

/** The same at some rows, without rounding to float32. */
export async function readDoubles(
  extents: readonly Extent[],
  rows: Rows,
  into: Float64Array,
): Promise<Float64Array> {
  await native.readDoubles(numbered(extents), rows, into);
  return into;
}

/**
 * Writes the columns' values to one file, off the event loop, and gives each one's `Extent.pages`. It gives null for an
 * encoding that the kernel does not know, for damage, and for a failure to read or write.
 */
export async function unpackColumns(
  columns: readonly ParquetColumn[],
  target: string,
): Promise<number[][] | null> {
  const flat = columns.map((column) => ({
    ...column,
    chunks: column.chunks.flatMap(({ start, bytes, values, codec }) => [
      start,
      bytes,
      values,
      CODECS.indexOf(codec),
    ]),
  }));
  const pages = await native.unpackColumns(numbered(flat), target);
  return pages.length === columns.length ? pages.map((own) => [...own]) : null;
}

/** Decoded numbers as a feature. They are never changed, and are given back as they are where that will do. */
export function asFeature(values: NodeJS.TypedArray, type: ValueType, sentinels: number[]): Float32Array {
  if (values instanceof Float32Array && sentinels.length === 0 && !native.hasInfinity(values)) return values;
  const feature = new Float32Array(values.length);
  native.makeFeature(bytesOf(values), NUMBER_TYPES.indexOf(type), sentinels, feature);
  return feature;
}

export function hasNaN(values: Float32Array | Float64Array): boolean {
  return values instanceof Float32Array ? native.floatsHaveNaN(values) : native.doublesHaveNaN(values);
}
