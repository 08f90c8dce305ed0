// HistFactory's likelihood: a Poisson term for each bin, a unit Gaussian for each nuisance α, and in each bin a factor γ on
// the background for the simulation's own error (Barlow-Beeston lite).
import { sum } from 'd3-array';
import type { Channel, Template } from '../../contract/fit.ts';
import { MIN_EFFECTIVE_EVENTS } from '../significance.ts';
import { normalisation, roundedSize } from './interpolation.ts';
import { type Evaluated, minimise } from './minimise.ts';

/** The sum of the processes in each bin. */
export const summed = (processes: Template[], key: 'yields' | 'variances' = 'yields'): number[] =>
  processes[0][key].map((_, bin) => sum(processes, (process) => process[key][bin]));

export const nuisancesOf = ({ signals, backgrounds }: Channel): string[] => [
  ...new Set([...backgrounds, ...signals].flatMap(({ shifts }) => shifts.map(({ nuisance }) => nuisance))),
];

/** Ten events of equal weight count as ten, however their sums round. */
export const isWellSimulated = (events: number, variance: number): boolean =>
  events > 0 && events * events >= MIN_EFFECTIVE_EVENTS * variance * (1 - 1e-9);

/** Some processes' total in each bin, and for each bin its derivatives by the nuisances. */
interface Prediction {
  yields: Float64Array;
  slopes: Float64Array[];
}

function predictor(
  processes: Template[],
  nuisances: string[],
  bins: number,
): (at: Float64Array) => Prediction {
  const prepared = processes.map(({ yields, shifts }) => ({
    yields,
    shifts: shifts.map(({ nuisance, factors, shapes }) => {
      const [down, up] = shapes ?? [yields, yields];
      return {
        index: nuisances.indexOf(nuisance),
        factor: normalisation(...factors),
        odd: Float64Array.from(yields, (_, bin) => (up[bin] - down[bin]) / 2),
        even: Float64Array.from(yields, (nominal, bin) => (up[bin] + down[bin]) / 2 - nominal),
      };
    }),
  }));
  const shape = new Float64Array(bins);
  return (alphas) => {
    const yields = new Float64Array(bins);
    const slopes = Array.from(yields, () => new Float64Array(nuisances.length));
    const sizes = Array.from(alphas, roundedSize);
    for (const { yields: nominal, shifts } of prepared) {
      const factors = shifts.map(({ index, factor }) => factor(alphas[index]));
      const scale = factors.reduce((product, [factor]) => product * factor, 1);
      shape.set(nominal);
      for (const { index, odd, even } of shifts)
        for (let bin = 0; bin < bins; bin++)
          shape[bin] += alphas[index] * odd[bin] + sizes[index][0] * even[bin];
      for (let bin = 0; bin < bins; bin++) yields[bin] += scale * shape[bin];
      shifts.forEach(({ index, odd, even }, shift) => {
        const growth = factors[shift][1] / factors[shift][0];
        for (let bin = 0; bin < bins; bin++)
          slopes[bin][index] += scale * (growth * shape[bin] + odd[bin] + sizes[index][1] * even[bin]);
      });
    }
    return { yields, slopes };
  };
}

/** The larger root of x² + bx + c, in the form that cancels no digits. */
function largerRoot(b: number, c: number): number {
  const root = Math.sqrt(b * b - 4 * c);
  return b > 0 ? (-2 * c) / (b + root) : (root - b) / 2;
}

/** -ln L of a Poisson count, less its least value. */
const poisson = (count: number, mean: number): number =>
  mean - count - count * Math.log1p((mean - count) / count);

/**
 * The best γ of a bin, which has a closed form, and its constraint's -ln L. `spread` is γ's variance. A Gaussian would
 * overstate what under ten simulated events say, so there the constraint is Poisson's, as in Combine.
 */
function profiledGamma(count: number, s: number, b: number, spread: number): [gamma: number, cost: number] {
  if (spread === 0) return [1, 0];
  if (isWellSimulated(1, spread)) {
    const variance = spread * b * b;
    const gamma = Math.max((largerRoot(variance - s - b, -count * variance) - s) / b, 0);
    return [gamma, (gamma - 1) ** 2 / (2 * spread)];
  }
  const events = 1 / spread;
  const gamma = largerRoot(s / b - (count + events) / (b + events), (-events * s) / (b * (b + events)));
  return [gamma, poisson(events, gamma * events)];
}

export interface Profiled {
  /** -2 ln of the likelihood ratio to a perfect fit, which an Asimov data set has at its true strength. */
  q: number;
  /** The fitted yield of each bin. */
  fitted: Float64Array;
}

/** Gives the fit of the nuisances to the positive `counts`, with the signal strength held at `mu`. */
export function profiler(channel: Channel): (counts: number[], mu: number) => Profiled {
  const nuisances = nuisancesOf(channel);
  const nominal = summed(channel.backgrounds);
  const spreads = summed(channel.backgrounds, 'variances').map((own, bin) => own / nominal[bin] ** 2);
  const [signalAt, backgroundAt] = [channel.signals, channel.backgrounds].map((processes) =>
    predictor(processes, nuisances, nominal.length),
  );

  return (counts, mu) => {
    function evaluate(alphas: Float64Array): Evaluated & Prediction {
      const [signal, { yields, slopes }] = [signalAt(alphas), backgroundAt(alphas)];
      const gradient = alphas.slice();
      let value = sum(alphas, (alpha) => alpha * alpha) / 2;
      counts.forEach((count, bin) => {
        const [s, b] = [mu * signal.yields[bin], yields[bin]];
        const [gamma, cost] = profiledGamma(count, s, b, spreads[bin]);
        yields[bin] = gamma * b + s;
        value += b > 0 ? poisson(count, yields[bin]) + cost : NaN;
        // γ is at its best, so that its own change adds nothing to the gradient.
        for (let index = 0; index < alphas.length; index++) {
          slopes[bin][index] = gamma * slopes[bin][index] + mu * signal.slopes[bin][index];
          gradient[index] += (1 - count / yields[bin]) * slopes[bin][index];
        }
      });
      return { value, gradient, yields, slopes };
    }
    const { value, yields } = minimise(nuisances.length, evaluate, ({ yields, slopes }) =>
      slopes.map((own, bin) => {
        const error = Math.sqrt(yields[bin] ** 2 / counts[bin] + spreads[bin] * nominal[bin] ** 2);
        return own.map((slope) => slope / error);
      }),
    );
    return { q: Math.max(2 * value, 0), fitted: yields };
  };
}
