import { kernels } from './addon.ts';

/** Each changes `values` in place. `contract/model/steps.ts` says how. */
export const { fillMissing, standardise, interpolate } = kernels<{
  fillMissing(values: Float32Array, fill: number): void;
  standardise(values: Float32Array, mean: number, factor: number, limit: number): void;
  interpolate(values: Float32Array, x: Float64Array, y: Float64Array): void;
}>();
