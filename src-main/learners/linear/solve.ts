import { CholeskyDecomposition, Matrix } from 'ml-matrix';

/** Covers the rounding of a matrix that was summed in float32. */
const RELATIVE_RIDGE = 1e-6;

/** Solves (matrix + ridge) × x = vector for a symmetric matrix, or gives null if that is not positive definite. */
export function solveRidged(matrix: number[][], ridge: number, vector: number[]): number[] | null {
  const ridged = matrix.map((row, index) => row.with(index, row[index] * (1 + RELATIVE_RIDGE) + ridge));
  const factors = new CholeskyDecomposition(ridged);
  return factors.isPositiveDefinite() ? factors.solve(Matrix.columnVector(vector)).getColumn(0) : null;
}
