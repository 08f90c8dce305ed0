// A stratum is one class of one sample. Only this file and its kernel know how strata are numbered.
import type { Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';

/** Without `samples` the strata are the classes, and without `rows` every event counts. */
export interface Strata {
  /** This is the frame's. Without it there are two classes, and the events of a regression are all of one. */
  target?: { kind: string; count?: number };
  labels: Uint8Array;
  weights: Float64Array;
  samples?: Uint16Array;
  rows?: Rows;
}

const SUMS = ['rows', 'weight', 'weightSquared', 'absolute'] as const;

export type StratumSums<Sum = number> = Record<(typeof SUMS)[number], Sum> &
  Record<'sample' | 'label', number>;

type Counted = Strata & { classes: number };

const native = kernels<{
  sumStrata(events: Counted, ends: Uint32Array, strata: number, sums: Float64Array): void;
  scaleStrata(events: Counted, divisors: Float64Array, factor: number, scaled: Float64Array): void;
}>();

const classCountOf = ({ target }: Pick<Strata, 'target'>): number => (target ? (target.count ?? 1) : 2);

/** Gives a stratum's position among the sums and divisors below. */
export const stratumOf = (events: Pick<Strata, 'target'>, sample: number, label: number): number =>
  classCountOf(events) * sample + label;

/** Gives each stratum's sums over each stretch of the events. One ends at each of the ascending `ends`. */
export function stretchSums(events: Strata, sampleCount: number, ends: number[]): StratumSums<number[]>[] {
  const classes = classCountOf(events);
  const count = classes * sampleCount;
  const sums = new Float64Array(ends.length * count * SUMS.length);
  native.sumStrata({ ...events, classes }, Uint32Array.from(ends), count, sums);
  return Array.from({ length: count }, (_, stratum) => {
    const [rows, weight, weightSquared, absolute] = SUMS.map((_, sum) =>
      ends.map((_, stretch) => sums[(stretch * count + stratum) * SUMS.length + sum]),
    );
    return {
      sample: Math.floor(stratum / classes),
      label: stratum % classes,
      rows,
      weight,
      weightSquared,
      absolute,
    };
  });
}

export function stratumSums(events: Strata, sampleCount: number): StratumSums[] {
  return stretchSums(events, sampleCount, [(events.rows ?? events.labels).length]).map((own) => ({
    ...own,
    rows: own.rows[0],
    weight: own.weight[0],
    weightSquared: own.weightSquared[0],
    absolute: own.absolute[0],
  }));
}

/** By frame row, the weight over its stratum's divisor, times `factor`. It is 0 outside `rows`. */
export function scaledWeights(events: Strata, divisors: number[], factor: number): Float64Array {
  const scaled = new Float64Array(events.weights.length);
  native.scaleStrata(
    { ...events, classes: classCountOf(events) },
    Float64Array.from(divisors),
    factor,
    scaled,
  );
  return scaled;
}
