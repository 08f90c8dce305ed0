import { dot } from '../numerics/pca.ts';
import type { Measured } from './correlations.ts';

/** A feature that the others explain to within this share of its variance is collinear with them. */
const LEAST_RESIDUAL = 1e-4;
const LEAST_SHRINKAGE = 0.01;

/** The Cholesky factor of the matrix shrunk towards the identity, or null if that is still close to singular. */
function factor(correlations: number[][], shrinkage: number): Float64Array[] | null {
  const lower: Float64Array[] = [];
  for (const [i, given] of correlations.entries()) {
    const row = new Float64Array(i + 1);
    for (let j = 0; j < i; j++) row[j] = ((1 - shrinkage) * given[j] - dot(row, lower[j], j)) / lower[j][j];
    const residual = 1 - dot(row, row, i);
    if (!(residual >= Math.max(LEAST_RESIDUAL, shrinkage / 2))) return null;
    row[i] = Math.sqrt(residual);
    lower.push(row);
  }
  return lower;
}

/** Column `j` of the factor's inverse. */
function inverseColumn(lower: Float64Array[], j: number): Float64Array {
  const column = new Float64Array(lower.length);
  const tail = column.subarray(j);
  for (let i = j; i < lower.length; i++)
    column[i] = (Number(i === j) - dot(lower[i].subarray(j), tail, i - j)) / lower[i][i];
  return column;
}

/** The correlation of each pair once all the other features are held fixed. Only a matrix that needs it is shrunk. */
export function partialCorrelations(correlations: number[][], eventCount: number): Measured {
  const size = correlations.length;
  let shrinkage = 0;
  let lower = size < eventCount ? factor(correlations, 0) : null;
  while (!lower) {
    shrinkage = shrinkage > 0 ? (shrinkage + Math.min(3 * shrinkage, 1)) / 2 : size / (size + eventCount);
    shrinkage = Math.max(shrinkage, LEAST_SHRINKAGE);
    lower = factor(correlations, shrinkage);
  }

  const found = lower;
  const columns = correlations.map((_, j) => inverseColumn(found, j));
  const norms = columns.map((column) => Math.sqrt(dot(column, column)));
  const matrix = columns.map(() => columns.map(() => 1));
  for (let a = 0; a < size; a++) {
    for (let b = 0; b < a; b++) {
      const precision = dot(columns[a].subarray(a), columns[b].subarray(a));
      matrix[a][b] = matrix[b][a] = -precision / (norms[a] * norms[b]);
    }
  }
  const note = `Features are collinear or missing in different events, or events are few, so the correlations were shrunk by ${(100 * shrinkage).toFixed(0)}% before inverting.`;
  return { matrix, notes: shrinkage > 0 ? [note] : [] };
}
