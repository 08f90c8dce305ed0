import { addColumns } from '../kernels/linear.ts';
import { type Eigen, oriented, symmetricEigen } from '../numerics/pca.ts';
import { dot } from '../statistics/dot.ts';
import { randomStream } from '../numerics/random.ts';

/** Up to this size a full decomposition takes about a second. */
const FULL_SIZE = 400;
/** Past it, this many components converge to single precision in `FULL_SIZE` Lanczos steps. */
const LEADING = 50;

/** The unit vector along the part of `vector` that is outside the span of `basis`. */
function orthonormalised(vector: number[], basis: Float64Array[]): Float64Array {
  const rest = new Float64Array(vector);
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
  const columns = matrix.map((row) => new Float32Array(row));
  const basis: Float64Array[] = [];
  const images: Float64Array[] = [];
  while (basis.length < FULL_SIZE) {
    // The trace of noise carries the iteration on when the matrix has low rank.
    const next = matrix.map((_, index) => (images.at(-1)?.[index] ?? 0) + 1e-10 * (random() - 0.5));
    const axis = orthonormalised(next, basis);
    basis.push(axis);
    const image = new Float64Array(matrix.length);
    addColumns(columns, axis, image);
    images.push(image);
  }
  // Each image lies along its own axis and the two beside it, so the other products are 0.
  const within = basis.map((axis, i) =>
    images.map((image, j) => (Math.abs(i - j) > 1 ? 0 : dot(axis, image))),
  );
  const { values, vectors } = symmetricEigen(within);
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
