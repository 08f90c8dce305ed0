import { quantileSorted, range } from 'd3-array';
import { boundedShare } from '../statistics/cuts.ts';
import type { ByClass, Sums } from '../contract/histogram.ts';
import type { RocBand } from '../contract/performance.ts';
import { roc } from '../kernels/roc.ts';
import { deriveSeed } from '../numerics/random.ts';
import { bootstrapped, type Metric } from './metric.ts';
import { countPassing, type Ranked } from './scored.ts';

/** The rates are dense near 0, for the log scale on which searches are read. */
export const BAND_RATES = [
  ...range(-4, -1.3, 0.1).map((power) => 10 ** power),
  ...range(3, 51).map((step) => step / 50),
];

const RESAMPLES = 200;

const bounded = (share: number): number => boundedShare(share, 1);

/** Gives the signal efficiency of the loosest cut within each of the ascending background rates. */
export function efficienciesAt(ranked: Ranked, rates: readonly number[]): number[] {
  return Array.from(roc.efficienciesAt(ranked, Float64Array.from(rates)), bounded);
}

export const balancedAccuracyMetric = bootstrapped({
  name: 'balanced-accuracy',
  title: 'Balanced accuracy',
  direction: 1,
  perfect: 1,
  chance: 0.5,
  value(ranked) {
    const last = countPassing(ranked, 0) - 1;
    const efficiency = (sums: Float64Array): number =>
      last < 0 ? 0 : boundedShare(sums[last], sums[sums.length - 1]);
    return (efficiency(ranked.signal) + 1 - efficiency(ranked.background)) / 2;
  },
});

/** The precision is averaged over steps of recall, with physical weights. */
export const averagePrecisionMetric = bootstrapped({
  name: 'average-precision',
  title: 'Average precision',
  direction: 1,
  perfect: 1,
  value: (ranked) => bounded(roc.averagePrecision(ranked)),
});

export function efficiencyMetric(backgroundRate: number): Metric {
  return bootstrapped({
    name: `efficiency-${backgroundRate}`,
    title: `Signal efficiency at ${100 * backgroundRate}% background`,
    direction: 1,
    perfect: 1,
    chance: backgroundRate,
    value: (ranked) => efficienciesAt(ranked, [backgroundRate])[0],
  });
}

/** Each curve holds the efficiencies at the `BAND_RATES`. */
export function bandOf(curves: ArrayLike<number>[]): RocBand {
  const sorted = BAND_RATES.map((_, point) => new Float64Array(curves.map((curve) => curve[point])).sort());
  const edge = (share: number): number[] =>
    sorted.map((values) => bounded(quantileSorted([...values], share) ?? 0));
  return { backgroundRates: BAND_RATES, low: edge(0.025), high: edge(0.975) };
}

/** The band comes from resampling the events' scores, with the model fixed. */
export function resampledBand({ signal, background }: ByClass<Sums>, seed: number): RocBand {
  const sums = [signal, background].flatMap(({ weight, weightSquared }) =>
    [weight, weightSquared].map((values) => new Float64Array(values)),
  );
  const rates = new Float64Array(BAND_RATES);
  return bandOf(roc.resampledEfficiencies(sums, rates, RESAMPLES, deriveSeed(seed, 'band')));
}
