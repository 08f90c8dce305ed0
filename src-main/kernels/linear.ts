// `native/kernels/linear.h` explains each of these.
import { kernels } from './addon.ts';
import type { Columns } from './matrix.ts';

export const { addColumns, weightedSums, findLossTerms, factorise } = kernels<{
  addColumns(inputs: Columns, coefficients: Float64Array, sums: Float64Array): void;
  weightedSums(inputs: Columns, weights: Float64Array): Float64Array;
  findLossTerms(
    hinge: boolean,
    wrongSideLimit: number,
    events: { labels: Uint8Array; weights: Float64Array },
    margins: Float64Array,
    slopes: Float64Array,
    curvatures: Float32Array,
  ): number;
  factorise(matrix: Float64Array, size: number, leastPivot: number): boolean;
}>();
