import type { Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';
import type { Columns } from './matrix.ts';

/** `native/kernels/distributions.h` explains each of these. */
export const { sortDistributions, missingHashes, weightAtKnots } = kernels<{
  sortDistributions(
    columns: Columns,
    weights: Float64Array,
    values: Float32Array[],
    shares: Float64Array[],
  ): Uint32Array;
  missingHashes(columns: Columns, rows: Rows): Float64Array;
  weightAtKnots(
    positions: Float32Array,
    labels: Uint8Array,
    weights: Float64Array,
    knots: number,
  ): Float64Array;
}>();

/** Each changes `values` in place. `contract/model/steps.ts` says how. */
export const { fillMissing, markFinite, square, standardise, interpolate } = kernels<{
  fillMissing(values: Float32Array, fill: number): void;
  /** What is finite becomes `mark`, and the rest becomes the other. */
  markFinite(values: Float32Array, mark: 0 | 1): void;
  square(values: Float32Array): void;
  standardise(values: Float32Array, mean: number, factor: number, limit: number): void;
  interpolate(values: Float32Array, x: Float64Array, y: Float64Array): void;
}>();
