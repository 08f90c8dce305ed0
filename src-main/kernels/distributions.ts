// `native/kernels/distributions.h` explains each of these.
import type { Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';
import type { Columns } from './matrix.ts';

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
