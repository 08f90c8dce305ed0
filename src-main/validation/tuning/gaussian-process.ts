import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { dot } from '../../statistics/dot.ts';

/** A smooth guess at a function on the unit cube, from values that have been standardised. */
export type Surrogate = (point: readonly number[]) => { mean: number; sd: number };

const LENGTHS = [0.15, 0.3, 0.6, 1.2, 2.5, 6];
const NOISES = [0.001, 0.02, 0.1, 0.4];

/** Matérn 5/2, with a length for each axis. */
function covariance(a: readonly number[], b: readonly number[], lengths: number[]): number {
  let squared = 0;
  for (let axis = 0; axis < a.length; axis++) squared += ((a[axis] - b[axis]) / lengths[axis]) ** 2;
  const r = Math.sqrt(5 * squared);
  return (1 + r + (r * r) / 3) * Math.exp(-r);
}

interface Posterior {
  lengths: number[];
  noise: number;
  factor: CholeskyDecomposition;
  coefficients: number[];
  amplitude: number;
  logEvidence: number;
}

function condition(points: number[][], values: number[], lengths: number[], noise: number): Posterior {
  const kernel = points.map((a, row) =>
    points.map((b, column) => covariance(a, b, lengths) + (row === column ? noise : 0)),
  );
  const factor = new CholeskyDecomposition(kernel);
  const coefficients = factor.solve(Matrix.columnVector(values)).to1DArray();
  // The amplitude that best explains the values has this closed form.
  const amplitude = Math.max(dot(values, coefficients) / values.length, 1e-9);
  const logRoot = factor.lowerTriangularMatrix.diag().reduce((sum, value) => sum + Math.log(value), 0);
  // A weak preference for middling lengths keeps a few points from ruling an axis out.
  const logPrior = lengths.reduce((sum, length) => sum - Math.log(length / 0.7) ** 2 / 2, 0);
  const logEvidence = logPrior - logRoot - (values.length / 2) * Math.log(amplitude);
  return { lengths, noise, factor, coefficients, amplitude, logEvidence };
}

/**
 * Chooses the lengths and the noise one at a time, by the evidence (Rasmussen and Williams, 2006, chapter 5).
 * Each `pending` point is then believed to have the value that is expected of it, which leaves less doubt around it.
 */
export function fitSurrogate(points: number[][], values: number[], pending: number[][] = []): Surrogate {
  let best = condition(
    points,
    values,
    points[0].map(() => LENGTHS[2]),
    NOISES[1],
  );
  const consider = (lengths: number[], noise: number): void => {
    const posterior = condition(points, values, lengths, noise);
    if (posterior.logEvidence > best.logEvidence) best = posterior;
  };
  for (const noise of NOISES) consider(best.lengths, noise);
  points[0].forEach((_, axis) =>
    LENGTHS.forEach((length) => consider(best.lengths.with(axis, length), best.noise)),
  );
  for (const noise of NOISES) consider(best.lengths, noise);

  const { lengths, noise, amplitude } = best;
  const nearness = (point: readonly number[], to: number[][]): number[] =>
    to.map((known) => covariance(point, known, lengths));
  const all = [...points, ...pending];
  const believed = pending.map((point) => dot(best.coefficients, nearness(point, points)));
  const { factor, coefficients } = condition(all, [...values, ...believed], lengths, noise);
  const precision = factor.solve(Matrix.eye(all.length)).to2DArray();
  return (point) => {
    const near = nearness(point, all);
    const explained = dot(
      precision.map((row) => dot(row, near)),
      near,
    );
    return {
      mean: dot(coefficients, near),
      sd: Math.sqrt(amplitude * Math.max(1 - explained, 1e-9)),
    };
  };
}
