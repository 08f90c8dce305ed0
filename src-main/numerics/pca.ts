import { range } from 'd3-array';
import { EigenvalueDecomposition } from 'ml-matrix';
import { randomStream } from './random.ts';

/** Eigenvalues from the largest down, each with its unit eigenvector. */
export interface Eigen {
  values: number[];
  vectors: number[][];
}

/** Up to this size a full decomposition takes about a second. */
const FULL_SIZE = 400;
/** Past it, this many components converge to single precision in `FULL_SIZE` Lanczos steps. */
const LEADING = 50;

export function dot(a: ArrayLike<number>, b: ArrayLike<number>, length = a.length): number {
  let sum = 0;
  for (let index = 0; index < length; index++) sum += a[index] * b[index];
  return sum;
}

/** An eigenvector's sign is arbitrary, so its largest element is made positive. */
function oriented(vector: number[]): number[] {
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

/** The unit vector along the part of `vector` that is outside the span of `basis`. */
function orthonormalised(vector: number[], basis: number[][]): number[] {
  const rest = [...vector];
  // The second pass removes the rounding errors of the first.
  for (const axis of [...basis, ...basis]) {
    const along = dot(axis, rest);
    for (let index = 0; index < rest.length; index++) rest[index] -= along * axis[index];
  }
  const norm = Math.sqrt(dot(rest, rest));
  return rest.map((value) => value / norm);
}

/** Lanczos iteration: the matrix is decomposed within the space that repeated multiplication by it reaches. */
function leadingEigen(matrix: number[][]): Eigen {
  const random = randomStream(0, 'lanczos');
  const basis: number[][] = [];
  const images: number[][] = [];
  while (basis.length < FULL_SIZE) {
    // The trace of noise carries the iteration on when the matrix has low rank.
    const next = matrix.map((_, index) => (images.at(-1)?.[index] ?? 0) + 1e-10 * (random() - 0.5));
    const axis = orthonormalised(next, basis);
    basis.push(axis);
    images.push(matrix.map((row) => dot(row, axis)));
  }
  const { values, vectors } = symmetricEigen(basis.map((axis) => images.map((image) => dot(axis, image))));
  const coordinates = matrix.map((_, index) => basis.map((axis) => axis[index]));
  return {
    values: values.slice(0, LEADING),
    vectors: vectors.slice(0, LEADING).map((vector) => oriented(coordinates.map((row) => dot(row, vector)))),
  };
}

/** The variances and axes of a correlation matrix's components: all of them, or the leading ones of a wide matrix. */
export function principalAxes(correlations: number[][]): Eigen {
  const { values, vectors } = (correlations.length > FULL_SIZE ? leadingEigen : symmetricEigen)(correlations);
  // Correlations taken pair by pair, or with negative weights, can give a variance slightly below zero.
  return { values: values.map((value) => Math.max(value, 0)), vectors };
}
