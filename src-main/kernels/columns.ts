import type { Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';
import type { Columns } from './matrix.ts';

const native = kernels<{
  describeColumns(columns: Columns, rows: Rows, weights: Float32Array, descriptions: Float64Array): void;
  centreColumns(
    columns: Columns,
    rows: Rows,
    centres: Float64Array,
    scales: Float64Array,
    out: Columns,
  ): void;
  rankColumns(columns: Columns, rows: Rows, weights: Float32Array, ranks: Columns): void;
}>();

/** Values that are not finite count as missing. */
export interface ColumnDescription {
  /** The greatest value less the least: 0 for a constant, and for a column with no value. */
  span: number;
  /** Under absolute weights. */
  mean: number;
  missing: number;
}

/** `weights` has one element for each of `rows`, here and below. */
export function describeColumns(columns: Columns, rows: Rows, weights: Float32Array): ColumnDescription[] {
  const numbers = new Float64Array(4 * columns.length);
  native.describeColumns(columns, rows, weights, numbers);
  return columns.map((_, index) => {
    const [min, max, mean, missing] = numbers.subarray(4 * index);
    return { span: Math.max(max - min, 0), mean, missing };
  });
}

/** Fills `out` with the values less their mean, in units of their span, and with 0 for a missing one. */
export function centreColumns(
  columns: Columns,
  rows: Rows,
  described: ColumnDescription[],
  out: Columns,
): void {
  const centres = Float64Array.from(described, ({ mean }) => mean);
  const scales = Float64Array.from(described, ({ span }) => (span > 0 ? 1 / span : 0));
  native.centreColumns(columns, rows, centres, scales, out);
}

/** Each value's weighted mid-rank among `rows`. A missing one stays NaN. */
export function rankColumns(columns: Columns, rows: Rows, weights: Float32Array): Float32Array[] {
  const ranks = columns.map(() => new Float32Array(rows.length));
  native.rankColumns(columns, rows, weights, ranks);
  return ranks;
}
