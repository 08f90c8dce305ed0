import { factorise } from '../kernels/linear.ts';
import { crossProducts } from '../kernels/matrix.ts';

export interface Measured {
  matrix: number[][];
  notes: string[];
}

/** A feature that the others explain to within this share of its variance is collinear with them. */
const MIN_RESIDUAL = 1e-4;
const MIN_SHRINKAGE = 0.01;

/** The inverse of the matrix shrunk towards the identity, or null if that is still close to singular. */
function shrunkInverse(correlations: number[][], shrinkage: number): Float64Array | null {
  const size = correlations.length;
  // Beside the matrix is the identity, which becomes the inverse of its Cholesky factor.
  const rows = new Float64Array(2 * size * size);
  correlations.forEach((given, i) => {
    for (let j = i + 1; j < size; j++) rows[2 * size * i + j] = (1 - shrinkage) * given[j];
    rows[2 * size * i + i] = rows[2 * size * i + size + i] = 1;
  });
  if (!factorise(rows, size, Math.max(MIN_RESIDUAL, shrinkage / 2))) return null;
  const columns = correlations.map((_, j) => {
    const column = new Float32Array(size);
    for (let i = j; i < size; i++) column[i] = rows[2 * size * i + size + j];
    return column;
  });
  return crossProducts(columns);
}

/** The correlation of each pair once all the other features are held fixed. Only a matrix that needs it is shrunk. */
export function partialCorrelations(correlations: number[][], eventCount: number): Measured {
  const size = correlations.length;
  let shrinkage = 0;
  let inverse = size < eventCount ? shrunkInverse(correlations, 0) : null;
  while (!inverse) {
    shrinkage = shrinkage > 0 ? (shrinkage + Math.min(3 * shrinkage, 1)) / 2 : size / (size + eventCount);
    shrinkage = Math.max(shrinkage, MIN_SHRINKAGE);
    inverse = shrunkInverse(correlations, shrinkage);
  }

  const precision = inverse;
  const norms = correlations.map((_, a) => Math.sqrt(precision[a * (size + 1)]));
  const matrix = norms.map((first, a) =>
    norms.map((second, b) => (a === b ? 1 : -precision[a * size + b] / (first * second))),
  );
  const note = `Features are collinear or missing in different events, or events are few, so the correlations were shrunk by ${(100 * shrinkage).toFixed(0)}% before inverting.`;
  return { matrix, notes: shrinkage > 0 ? [note] : [] };
}
