import { type Columns, crossProducts } from '../../kernels/matrix.ts';
import { dot } from '../../numerics/pca.ts';

export interface Moments {
  means: number[];
  covariance: number[][];
}

/** A square matrix from its rows laid end to end. */
export function squareOf(cells: Float64Array): number[][] {
  const size = Math.sqrt(cells.length);
  return Array.from({ length: size }, (_, row) => [...cells.subarray(row * size, (row + 1) * size)]);
}

/** Of scaled inputs, whose means are small enough beside their spread to be subtracted afterwards. */
export function momentsOf(inputs: Columns, given: Float64Array): Moments {
  const weights = new Float32Array(given);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const means = inputs.map((values) => dot(values, weights) / total);
  const covariance = squareOf(crossProducts(inputs, { weights })).map((row, i) =>
    row.map((sum, j) => sum / total - means[i] * means[j]),
  );
  return { means, covariance };
}
