import { kernels } from './addon.ts';

/** Each changes `values` in place. `contract/model/steps.ts` says how. */
export const { fillMissing, markFinite, square, standardise, interpolate } = kernels<{
  fillMissing(values: Float32Array, fill: number): void;
  /** What is finite becomes `mark`, and the rest becomes the other. */
  markFinite(values: Float32Array, mark: 0 | 1): void;
  square(values: Float32Array): void;
  standardise(values: Float32Array, mean: number, factor: number, limit: number): void;
  interpolate(values: Float32Array, x: Float64Array, y: Float64Array): void;
}>();
