import { kernels } from './addon.ts';
import type { Columns } from './matrix.ts';

/** Part of the SVM's dual problem. `native/kernels/svm.h` defines its terms. */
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

export const { addGaussians, addGaussiansExactly, solveWorkingSet } = kernels<{
  /** In float32, which is enough for the solver. */
  addGaussians: AddGaussians;
  addGaussiansExactly: AddGaussians;
  /** Moves the coefficients, and the residuals with them, to within `tolerance` of their optimum. */
  solveWorkingSet(set: WorkingSet, gamma: number, tolerance: number): void;
}>();
