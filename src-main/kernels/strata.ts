// A stratum is one class of one sample: twice the sample's index plus the label.
import type { Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';

/** Without `samples` the strata are the two classes, and without `rows` every event counts. */
export interface Strata {
  labels: Uint8Array;
  weights: Float64Array;
  samples?: Uint16Array;
  rows?: Rows;
}

const SUMS = ['rows', 'weight', 'weightSquared', 'absolute'] as const;

export type StratumSums<Sum = number> = Record<(typeof SUMS)[number], Sum>;

const native = kernels<{
  sumStrata(events: Strata, ends: Uint32Array, strata: number, sums: Float64Array): void;
  scaleStrata(events: Strata, divisors: Float64Array, factor: number, scaled: Float64Array): void;
}>();

/** For each of `count` strata, its sums over each stretch of the events. One ends at each of the ascending `ends`. */
export function stretchSums(events: Strata, count: number, ends: number[]): StratumSums<number[]>[] {
  const sums = new Float64Array(ends.length * count * SUMS.length);
  native.sumStrata(events, Uint32Array.from(ends), count, sums);
  return Array.from({ length: count }, (_, stratum) => {
    const [rows, weight, weightSquared, absolute] = SUMS.map((_, sum) =>
      ends.map((_, stretch) => sums[(stretch * count + stratum) * SUMS.length + sum]),
    );
    return { rows, weight, weightSquared, absolute };
  });
}

export function stratumSums(events: Strata, count: number): StratumSums[] {
  return stretchSums(events, count, [(events.rows ?? events.labels).length]).map(
    ({ rows: [rows], weight: [weight], weightSquared: [weightSquared], absolute: [absolute] }) => ({
      rows,
      weight,
      weightSquared,
      absolute,
    }),
  );
}

/** By frame row, the weight over its stratum's divisor, times `factor`. It is 0 outside `rows`. */
export function scaledWeights(events: Strata, divisors: number[], factor: number): Float64Array {
  const scaled = new Float64Array(events.weights.length);
  native.scaleStrata(events, Float64Array.from(divisors), factor, scaled);
  return scaled;
}
