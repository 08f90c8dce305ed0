import { factorise } from '../../kernels/linear.ts';
import { dot } from '../../statistics/dot.ts';

/** Covers the rounding of a matrix that was summed in float32. */
const RELATIVE_RIDGE = 1e-6;

export type Solver = (vector: readonly number[]) => number[];

/**
 * What solves (matrix + ridge) × x = vector, or null if that sum is not positive definite. The matrix is symmetric,
 * with its rows end to end.
 */
export function ridgedSolver(matrix: Float64Array, ridge: number): Solver | null {
  const size = Math.sqrt(matrix.length);
  const upper = matrix.slice();
  for (let at = 0; at < upper.length; at += size + 1) upper[at] = upper[at] * (1 + RELATIVE_RIDGE) + ridge;
  if (!factorise(upper, size, 0)) return null;
  return (vector) => {
    const x = new Float64Array(vector);
    for (let i = 0; i < size; i++) {
      const own = (x[i] /= upper[i * size + i]);
      for (let j = i + 1; j < size; j++) x[j] -= own * upper[i * size + j];
    }
    for (let i = size - 1; i >= 0; i--)
      x[i] = (x[i] - dot(x.subarray(i + 1), upper.subarray(i * size + i + 1))) / upper[i * size + i];
    return [...x];
  };
}
