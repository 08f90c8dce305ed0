import { dot } from '../dot.ts';
/** A function's value and gradient. The value is not finite outside its domain. */
export interface Evaluated {
  value: number;
  gradient: Float64Array;
}

const MAX_STEPS = 500;
const MAX_HALVINGS = 40;
/** It stops once a step promises less than this share of the value. */
const TOLERANCE = 1e-10;

const times = (matrix: Float64Array[], vector: Float64Array): Float64Array =>
  vector.map((_, row) => dot(matrix[row], vector));

function addOuter(matrix: Float64Array[], factor: number, left: Float64Array, right: Float64Array): void {
  for (let row = 0; row < left.length; row++)
    for (let column = 0; column < right.length; column++)
      matrix[row][column] += factor * left[row] * right[column];
}

/** The inverse of the identity plus each vector's outer product with itself, by Sherman and Morrison's formula. */
export function inverseCurvature(size: number, vectors: Float64Array[]): Float64Array[] {
  const inverse = Array.from({ length: size }, (_, row) => new Float64Array(size).fill(1, row, row + 1));
  for (const vector of vectors) {
    const image = times(inverse, vector);
    addOuter(inverse, -1 / (1 + dot(vector, image)), image, image);
  }
  return inverse;
}

/**
 * BFGS from the origin, for a function that is never negative. `curvature` gives vectors whose outer products, with the
 * identity, are near the Hessian there, so that the first step is already nearly Newton's.
 */
export function minimise<Point extends Evaluated>(
  size: number,
  evaluate: (at: Float64Array) => Point,
  curvature: (origin: Point) => Float64Array[],
  tolerance = TOLERANCE,
): Point {
  let place = new Float64Array(size);
  let best = evaluate(place);
  const inverse = inverseCurvature(size, curvature(best));
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const { value, gradient } = best;
    const downhill = times(inverse, gradient);
    const promised = dot(downhill, gradient);
    if (!(promised > tolerance * value)) break;

    let length = 2;
    let next: typeof place;
    do {
      length /= 2;
      if (length < 2 ** -MAX_HALVINGS) return evaluate(place);
      next = place.map((own, at) => own - length * downhill[at]);
      best = evaluate(next);
    } while (!(best.value <= value - 1e-4 * length * promised));

    const step = downhill.map((own) => -length * own);
    const change = best.gradient.map((own, at) => own - gradient[at]);
    const bend = dot(step, change);
    place = next;
    if (!(bend > 0)) continue;
    const image = times(inverse, change);
    addOuter(inverse, (1 + dot(change, image) / bend) / bend, step, step);
    addOuter(inverse, -1 / bend, image, step);
    addOuter(inverse, -1 / bend, step, image);
  }
  return best;
}
