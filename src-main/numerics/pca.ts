import { range } from 'd3-array';
import { EigenvalueDecomposition } from 'ml-matrix';

/** Eigenvalues from the largest down, each with its unit eigenvector. */
export interface Eigen {
  values: number[];
  vectors: number[][];
}

/** An eigenvector's sign is arbitrary, so its largest element is made positive. */
export function oriented(vector: number[]): number[] {
  const largest = vector.reduce((best, value) => (Math.abs(value) > Math.abs(best) ? value : best), 0);
  return largest < 0 ? vector.map((value) => -value) : vector;
}

export function symmetricEigen(matrix: number[][]): Eigen {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(matrix, {
    assumeSymmetric: true,
  });
  const order = range(matrix.length).sort((a, b) => realEigenvalues[b] - realEigenvalues[a]);
  return {
    values: order.map((index) => realEigenvalues[index]),
    vectors: order.map((index) => oriented(eigenvectorMatrix.getColumn(index))),
  };
}
