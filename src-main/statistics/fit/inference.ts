// Expected significances and limits from Asimov data sets (Cowan, Cranmer, Gross and Vitells, 2011).
import { sum } from 'd3-array';
import type { Channel, Impact, Sensitivity, SignalFit, Template, Templates } from '../../contract/fit.ts';
import type { Estimate } from '../../contract/performance.ts';
import { nuisancesOf, profiler, summed } from './likelihood.ts';

/** It stands among the nuisances for all the bins' factors γ. */
const SIMULATION = 'Size of the simulation';

/** CLs is 0.05 for data N errors above the background where the Asimov √q is N + Φ⁻¹(1 - 0.05 Φ(N)). */
const MEDIAN_ROOT_Q = 1.959963984540054;
/** The same for N of -2, -1, 1 and 2. */
const BAND_ROOT_Q = [1.051763436, 1.4119943958, 2.7271848288, 3.6559843567];

const MAX_STEPS = 60;
/** Of the logarithm of the strength. */
const LONGEST_STEP = 3;
const PRECISION = 1e-6;

/** The error is what the simulation's errors on the signal and the background come to, to first order. */
export function discovery(channel: Channel, profile = profiler(channel)): Estimate {
  if (channel.signals.length === 0) return { value: 0, error: 0 };
  const [s, b] = [summed(channel.signals), summed(channel.backgrounds)];
  const counts = s.map((own, bin) => own + b[bin]);
  const { q, fitted } = profile(counts, 0);
  const [ofSignal, ofBackground] = [channel.signals, channel.backgrounds].map((own) =>
    summed(own, 'variances'),
  );
  const variance = sum(counts, (count, bin) => {
    const bySignal = Math.log(count / fitted[bin]);
    const excess = count - fitted[bin];
    // More simulated events raise the background, but also lower its relative error.
    const byBackground = bySignal - (excess - (ofBackground[bin] * (excess / fitted[bin]) ** 2) / 2) / b[bin];
    return bySignal ** 2 * ofSignal[bin] + byBackground ** 2 * ofBackground[bin];
  });
  return { value: Math.sqrt(q), error: q > 0 ? Math.sqrt(variance / q) : 0 };
}

/** The strength at which √q reaches `target`. √q is nearly a power of it, so the secants are of their logarithms. */
function upperLimit(channel: Channel, profile: ReturnType<typeof profiler>, target: number): number | null {
  if (channel.signals.length === 0) return null;
  const b = summed(channel.backgrounds);
  const excess = (logMu: number): number => Math.log(Math.sqrt(profile(b, Math.exp(logMu)).q) / target);
  const sensitivity = sum(summed(channel.signals), (s, bin) => (s * s) / b[bin]);
  let place = Math.log(target / Math.sqrt(sensitivity));
  let [gap, slope, low, high] = [excess(place), 1, -Infinity, Infinity];
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    if (Math.abs(gap) < PRECISION || high - low < PRECISION) return Math.exp(place);
    if (gap < 0) low = place;
    else high = place;
    const secant = place - Math.sign(gap) * Math.min(Math.abs(gap / slope), LONGEST_STEP);
    const next = secant > low && secant < high ? secant : (low + high) / 2;
    const nextGap = excess(next);
    [slope, place, gap] = [(nextGap - gap) / (next - place), next, nextGap];
  }
  // A variation can take the whole signal away.
  return null;
}

export function sensitivityOf(channel: Channel): Sensitivity {
  const profile = profiler(channel);
  return {
    significance: discovery(channel, profile).value,
    limit: upperLimit(channel, profile, MEDIAN_ROOT_Q),
  };
}

function without({ signals, backgrounds }: Channel, dropped: string[]): Channel {
  const reduced = (process: Template): Template => ({
    ...process,
    variances: process.variances.map((variance) => (dropped.includes(SIMULATION) ? 0 : variance)),
    shifts: process.shifts.filter(({ nuisance }) => !dropped.includes(nuisance)),
  });
  return { signals: signals.map(reduced), backgrounds: backgrounds.map(reduced) };
}

/** One for each hypothesis. */
export const channelsOf = ({ hypotheses, backgrounds }: Templates): (Channel & { name: string })[] =>
  hypotheses.map((hypothesis) => ({ ...hypothesis, backgrounds }));

export function fitSignal(channel: Channel & { name: string }): Omit<SignalFit, 'impacts'> {
  const profile = profiler(channel);
  const { value, error } = discovery(channel, profile);
  return {
    name: channel.name,
    significance: value,
    significanceError: error,
    limit: upperLimit(channel, profile, MEDIAN_ROOT_Q),
    limitBand: BAND_ROOT_Q.map((target) => upperLimit(channel, profile, target)),
    statisticalOnly: sensitivityOf(without(channel, uncertaintiesOf(channel))),
  };
}

export const uncertaintiesOf = (channel: Channel): string[] => [SIMULATION, ...nuisancesOf(channel)];

export const impactOn = (channel: Channel, nuisance: string): Impact => ({
  without: nuisance,
  ...sensitivityOf(without(channel, [nuisance])),
});

/** Before any fit: the simulation's error and half of each nuisance's swing, in quadrature. */
export function backgroundErrors(backgrounds: Template[]): number[] {
  const nuisances = nuisancesOf({ signals: [], backgrounds });
  const swing = (name: string, bin: number): number =>
    sum(backgrounds, ({ yields, shifts }) => {
      const shift = shifts.find(({ nuisance }) => nuisance === name);
      if (!shift) return 0;
      const [down, up] = shift.factors.map((factor, side) => factor * (shift.shapes?.[side] ?? yields)[bin]);
      return (up - down) / 2;
    });
  return summed(backgrounds, 'variances').map((variance, bin) =>
    Math.sqrt(variance + sum(nuisances, (name) => swing(name, bin) ** 2)),
  );
}
