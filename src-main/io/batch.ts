import type { Report } from '../contract/progress.ts';
import type { ColumnInfo } from '../contract/sources.ts';
import type { BatchBuffers } from '../kernels/buffers.ts';
import { gather } from '../kernels/gather.ts';
import type { Numbers } from './arrays.ts';
import type { TableParts } from './parquet/parts.ts';

/** A file's numbers come as the `ARRAYS` of their types. Only a query gives the two others. */
export type Values = Numbers | Uint16Array | Uint32Array | (string | null)[];

/** UTF-8, with each value after its length in four bytes, as Parquet has it. A missing value takes no bytes. */
export interface PackedTexts {
  bytes: Uint8Array;
  /** Where each row starts in `bytes`, then where the last one ends. */
  starts: Uint32Array;
}

export interface BatchColumn {
  /** A list column holds all its entries' elements, end to end. A missing float is NaN. */
  values: Values;
  /** For a list column, where each entry starts in `values`, then where the last one ends. Starts at 0. */
  offsets?: Uint32Array;
  /** For an integer or bool column with missing values, 0 at each of them and 1 elsewhere. The store also takes it for floats. */
  valid?: Uint8Array;
  /** In place of `values`, for text on its way to the store. */
  packed?: PackedTexts;
}

/** Consecutive entries, some tens of megabytes at most, with the columns in the order asked for. */
export interface Batch {
  rows: number;
  columns: BatchColumn[];
  /** Spare memory that no other batch shares. Its last user may give that back, and no other memory is ever reused. */
  borrowed?: ArrayBufferView[];
  /** On the way to the store, the columns that are still in their file, and are empty here. */
  buffers?: BatchBuffers;
}

const pick = (values: Values, positions: Uint32Array): Values =>
  Array.isArray(values) ? Array.from(positions, (at) => values[at]) : gather(values, positions);

export function pickRows({ values, offsets, valid }: BatchColumn, rows: Uint32Array): BatchColumn {
  if (!offsets) return { values: pick(values, rows), valid: valid && gather(valid, rows) };
  const starts = new Uint32Array(rows.length + 1);
  rows.forEach((row, at) => (starts[at + 1] = starts[at] + offsets[row + 1] - offsets[row]));
  const elements = new Uint32Array(starts[rows.length]);
  rows.forEach((row, at) => {
    for (let element = starts[at]; element < starts[at + 1]; element++)
      elements[element] = offsets[row] + element - starts[at];
  });
  return { ...pickRows({ values, valid }, elements), offsets: starts };
}

/** It shares the column's memory where it can. */
export function sliceRows({ values, offsets, valid }: BatchColumn, from: number, to: number): BatchColumn {
  if (!offsets) {
    const part = Array.isArray(values) ? values.slice(from, to) : values.subarray(from, to);
    return valid ? { values: part, valid: valid.subarray(from, to) } : { values: part };
  }
  const first = offsets[from];
  const kept = first ? offsets.slice(from, to + 1) : offsets.subarray(from, to + 1);
  for (let row = 0; first && row < kept.length; row++) kept[row] -= first;
  return { ...sliceRows({ values, valid }, first, offsets[to]), offsets: kept };
}

export interface ImportOptions {
  /** A row with no value at all is no event to learn from, but it needs a score, or the later ones would not line up. */
  keepsEmptyRows?: boolean;
}

/** Opens a format that is taken whole, into parts written to `folder`. What it cannot read is a `Refusal`. */
export type Importer = (
  path: string,
  folder: string,
  report: Report,
  options: ImportOptions,
) => Promise<TableParts[]>;

export type Batches = AsyncIterable<Batch> | Iterable<Batch>;

/** Events on their way to a file. */
export interface Table {
  /** Its tree's, in a ROOT file. */
  name: string;
  columns: readonly ColumnInfo[];
  batches: Batches;
}
