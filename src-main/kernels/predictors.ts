// These kernels serve the SVM, the nearest neighbours and the cuts.
import type { Window } from '../contract/model/predictors.ts';
import { kernels } from './addon.ts';
import type { Columns } from './matrix.ts';

/** A working set is part of the SVM's dual problem. `native/kernels/svm.h` defines its terms. */
export interface WorkingSet {
  points: Float32Array;
  events: Columns;
  bounds: Float64Array;
  coefficients: Float64Array;
  residuals: Float64Array;
}

/** Adds to each event's sum the coefficient × exp(−gamma × squared distance) of every row of `points`. */
type AddGaussians = (
  points: Float32Array,
  coefficients: Float32Array,
  gamma: number,
  events: Columns,
  sums: Float64Array,
) => void;

const native = kernels<{
  /** It works in float32, which is enough for the solver. */
  addGaussians: AddGaussians;
  addGaussiansExactly: AddGaussians;
  /** Moves the coefficients, and the residuals with them, to within `tolerance` of their optimum. */
  solveWorkingSet(set: WorkingSet, gamma: number, tolerance: number): void;
  neighbourVotes(
    points: Float32Array,
    votes: Float32Array,
    k: number,
    events: Columns,
    positive: Float64Array,
    negative: Float64Array,
  ): void;
  /** Writes the mean of the nearest points' values under their faded weights, or else a quantile for each level. */
  neighbourValues(
    points: Float32Array,
    weights: Float32Array,
    values: Float32Array,
    k: number,
    levels: Float64Array,
    events: Columns,
    outputs: Float64Array[],
  ): void;
  firstBoxes(boxes: Window[][], events: Columns, first: Uint32Array): void;
}>();

export const { addGaussians, addGaussiansExactly, neighbourValues, solveWorkingSet } = native;

/** Gives, for each event, the sizes of the positive and negative votes of its k nearest rows of `points`, faded with distance. */
export function neighbourVotes(
  points: Float32Array,
  votes: Float32Array,
  k: number,
  events: Columns,
): { positive: Float64Array; negative: Float64Array } {
  const [positive, negative] = [new Float64Array(events[0].length), new Float64Array(events[0].length)];
  native.neighbourVotes(points, votes, k, events, positive, negative);
  return { positive, negative };
}

/** Gives, for each event, the first box that holds it, or else the number of boxes. */
export function firstBoxes(boxes: Window[][], events: Columns): Uint32Array {
  const first = new Uint32Array(events[0].length);
  native.firstBoxes(boxes, events, first);
  return first;
}
