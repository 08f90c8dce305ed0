// `native/kernels/roc.h` explains each of these.
import { kernels } from './addon.ts';

interface WeightedMargins {
  margins: Float64Array;
  labels: Uint8Array;
  weights: Float64Array;
}

/** For each event, from the highest margin down: its margin, and each class's weight at or above that. */
export interface Roc {
  margins: Float64Array;
  signal: Float64Array;
  background: Float64Array;
}

export const roc = kernels<{
  traceRoc(events: WeightedMargins, order: Uint32Array, roc: Roc): void;
  rocArea(roc: Roc): number;
  averagePrecision(roc: Roc): number;
  efficienciesAt(roc: Roc, rates: Float64Array): Float64Array;
  addPulls(events: WeightedMargins, order: Uint32Array, roc: Roc, factor: number, pulls: Float64Array): void;
  pullVariance(pulls: Float64Array, keys: Uint32Array): number;
  largestGap(first: Roc, firstSignal: boolean, second: Roc, secondSignal: boolean): number;
  /** `sums` are Σw and Σw² of signal and then of background, at or above each cut. */
  resampledEfficiencies(
    sums: Float64Array[],
    rates: Float64Array,
    resamples: number,
    seed: number,
  ): Float64Array[];
}>();
