import { quantileSorted, range } from 'd3-array';
import { boundedShare } from '../statistics/cuts.ts';
import type { ByClass, Sums } from '../contract/histogram.ts';
import type { RocBand } from '../contract/performance.ts';
import { roc } from '../kernels/roc.ts';
import { deriveSeed } from '../numerics/random.ts';
import type { Ranked } from './scored.ts';

/** Dense at low rates, for the log scale on which searches are read. */
export const BAND_RATES = [
  ...range(-4, -1.3, 0.1).map((power) => 10 ** power),
  ...range(3, 51).map((step) => step / 50),
];

const RESAMPLES = 200;

const bounded = (share: number): number => boundedShare(share, 1);

/** The signal efficiency of the loosest cut within each of the ascending background rates. */
export function efficienciesAt(ranked: Ranked, rates: readonly number[]): number[] {
  return Array.from(roc.efficienciesAt(ranked, Float64Array.from(rates)), bounded);
}

/** The precision averaged over steps of recall, with physical weights. */
export function averagePrecision(ranked: Ranked): number {
  return bounded(roc.averagePrecision(ranked));
}

/** Each curve holds the efficiencies at the `BAND_RATES`. */
export function bandOf(curves: ArrayLike<number>[]): RocBand {
  const sorted = BAND_RATES.map((_, point) => new Float64Array(curves.map((curve) => curve[point])).sort());
  const edge = (share: number): number[] =>
    sorted.map((values) => bounded(quantileSorted([...values], share) ?? 0));
  return { backgroundRates: BAND_RATES, low: edge(0.025), high: edge(0.975) };
}

/** From resampling the events' scores, with the model fixed. */
export function resampledBand({ signal, background }: ByClass<Sums>, seed: number): RocBand {
  const sums = [signal, background].flatMap(({ weight, weightSquared }) =>
    [weight, weightSquared].map((values) => new Float64Array(values)),
  );
  const rates = new Float64Array(BAND_RATES);
  return bandOf(roc.resampledEfficiencies(sums, rates, RESAMPLES, deriveSeed(seed, 'band')));
}
