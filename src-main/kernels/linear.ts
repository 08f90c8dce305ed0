// `native/kernels/linear.h` explains each of these.
import { kernels } from './addon.ts';
import type { Columns } from './matrix.ts';

type Weighted = { labels: Uint8Array; weights: Float64Array };

const native = kernels<{
  addColumns(inputs: Columns, coefficients: Float64Array, sums: Float64Array): void;
  weightedSums(inputs: Columns, weights: Float64Array): Float64Array;
  findLossTerms(
    hinge: boolean,
    wrongSideLimit: number,
    events: Weighted,
    margins: Float64Array,
    gradients: Float64Array,
    hessians: Float32Array,
  ): number;
  factorise(matrix: Float64Array, size: number, minPivot: number): boolean;
}>();

export const { addColumns, weightedSums, factorise } = native;

export type Loss = 'logistic' | 'squared hinge';

/** Gives the weighted sum of the events' losses, and its derivatives by each margin. */
export function lossTerms(
  loss: Loss,
  events: Weighted,
  margins: Float64Array,
  wrongSideLimit: number,
): { total: number; gradients: Float64Array; hessians: Float32Array } {
  const [gradients, hessians] = [new Float64Array(margins.length), new Float32Array(margins.length)];
  const total = native.findLossTerms(
    loss === 'squared hinge',
    wrongSideLimit,
    events,
    margins,
    gradients,
    hessians,
  );
  return { total, gradients, hessians };
}
