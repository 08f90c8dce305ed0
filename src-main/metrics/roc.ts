import { quantile, range } from 'd3-array';
import type { RocBand } from '../contract/performance.ts';
import { eachCut, type Ranked } from './scored.ts';

/** Dense at low rates, for the log scale on which searches are read. */
export const BAND_RATES = [
  ...range(-4, -1.3, 0.1).map((power) => 10 ** power),
  ...range(3, 51).map((step) => step / 50),
];

/**
 * The signal efficiency of the loosest cut within each of the ascending background rates. Negative weights
 * make the curve double back, so that cut need not be the one before the rate is first exceeded.
 */
export function efficienciesAt(ranked: Ranked, rates: readonly number[]): number[] {
  // The slack keeps rounding from failing a cut that is exactly at its rate.
  const limits = rates.map((rate) => rate * ranked.totals[0] * (1 + 1e-12));
  const loosest = rates.map(() => ({ end: 0, signal: 0 }));
  let tightest = 0;
  eachCut(ranked, (signal, background, end) => {
    while (tightest > 0 && background <= limits[tightest - 1]) tightest--;
    while (tightest < limits.length && background > limits[tightest]) tightest++;
    if (tightest === limits.length) return;
    loosest[tightest].end = end;
    loosest[tightest].signal = signal;
  });
  let best = loosest[0];
  return loosest.map((cut) => {
    if (cut.end > best.end) best = cut;
    return best.signal / ranked.totals[1];
  });
}

/** The precision averaged over steps of recall, with physical weights. */
export function averagePrecision(ranked: Ranked): number {
  let sum = 0;
  let signalAbove = 0;
  eachCut(ranked, (signal, background) => {
    // Negative weights can take a precision out of its range.
    if (signal > 0) sum += ((signal - signalAbove) * signal) / (signal + Math.max(background, 0));
    signalAbove = signal;
  });
  return sum / ranked.totals[1];
}

/** Each curve holds the efficiencies at the `BAND_RATES`. */
export function bandOf(curves: number[][]): RocBand {
  const edge = (share: number): number[] =>
    BAND_RATES.map((_, point) => quantile(curves, share, (curve) => curve[point]) ?? 0);
  return { backgroundRates: BAND_RATES, low: edge(0.025), high: edge(0.975) };
}
