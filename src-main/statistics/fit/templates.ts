// From scored processes and bins to the histograms that the likelihood takes.
import { sum } from 'd3-array';
import type { Shift, Template, Templates } from '../../contract/fit.ts';
import type { CutTable, Estimate } from '../../contract/performance.ts';
import type { ScoredProcess, ScoredProcesses } from '../../contract/runs/fit.ts';
import { ALL_SIGNALS } from '../../contract/evaluation.ts';
import { pairVariations } from '../../contract/variations.ts';
import type { Hypothesis } from '../yields.ts';
import { automaticEnds, byBin, FIT_SCORES, passingIn, varianceIn, yieldIn } from './binning.ts';
import { channelsOf, discovery } from './inference.ts';

const BACKGROUND_NORMALISATION = 'Background systematic';
/** A normalisation is interpolated in its logarithm, so a variation that empties a process leaves this much of it. */
const LEAST_FACTOR = 0.01;
const ROUNDING = 1e-9;

/** A process that is negative in a bin becomes 0 there, and the others shrink so that the bin's total stays. */
function withoutNegatives(processes: number[][]): number[][] {
  const factors = (processes[0] ?? []).map((_, bin) => {
    const net = sum(processes, (yields) => yields[bin]);
    return net > 0 ? net / sum(processes, (yields) => Math.max(yields[bin], 0)) : 0;
  });
  return processes.map((yields) => yields.map((value, bin) => Math.max(value, 0) * factors[bin]));
}

/** Takes a variation apart into a normalisation and a shape. One that changes nothing gives no shift. */
function shiftsOf(nuisance: string, nominal: number[], sides: number[][]): Shift[] {
  const [down, up] = sides.map((yields) => {
    const factor = sum(yields) / sum(nominal);
    return factor < LEAST_FACTOR
      ? { factor: LEAST_FACTOR, shape: nominal }
      : { factor, shape: yields.map((value) => value / factor) };
  });
  const differs = (yields: number[]): boolean =>
    yields.some((value, bin) => Math.abs(value - nominal[bin]) > ROUNDING * nominal[bin]);
  if (!sides.some(differs)) return [];
  const shapes: Shift['shapes'] = [down.shape, up.shape];
  return [{ nuisance, factors: [down.factor, up.factor], shapes: shapes.some(differs) ? shapes : null }];
}

function binned(processes: ScoredProcess[], variations: string[], ends: number[]): Template[] {
  const net = processes.map(({ parts }) => byBin(ends, (from, to) => yieldIn(parts, from, to)));
  const under = (index: number): number[][] =>
    processes.map(({ varied }) => byBin(ends, (from, to) => varied[index][to] - varied[index][from]));
  const mirrored = (sides: number[][]): number[][] =>
    sides.map((yields, process) => yields.map((value, bin) => 2 * net[process][bin] - value));
  const nuisances = pairVariations(variations.map((name, index) => ({ name, index }))).map(
    ({ name, up, down }) => ({
      name,
      sides: [down ? under(down.index) : mirrored(under(up.index)), under(up.index)].map(withoutNegatives),
    }),
  );
  return withoutNegatives(net).flatMap((yields, process) => {
    if (sum(yields) === 0) return [];
    const { name, parts } = processes[process];
    const shifts = nuisances.flatMap(({ name: nuisance, sides: [down, up] }) =>
      shiftsOf(nuisance, yields, [down[process], up[process]]),
    );
    return { name, yields, variances: byBin(ends, (from, to) => varianceIn(parts, from, to)), shifts };
  });
}

/** `systematic` is one more nuisance, a log-normal one on all the background. */
export function templatesOf(
  { signals, backgrounds, variations }: Pick<ScoredProcesses, 'signals' | 'backgrounds' | 'variations'>,
  ends: number[],
  { sumSignals, systematic }: { sumSignals: boolean; systematic: number },
): Templates {
  const factors: Shift['factors'] = [1 / (1 + systematic), 1 + systematic];
  const overall = systematic > 0 ? [{ nuisance: BACKGROUND_NORMALISATION, factors, shapes: null }] : [];
  return {
    edges: ends.map((end) => FIT_SCORES[end]).reverse(),
    backgrounds: binned(backgrounds, variations, ends).map((process) => ({
      ...process,
      shifts: [...process.shifts, ...overall],
    })),
    hypotheses: (sumSignals ? [signals] : signals.map((signal) => [signal])).map((own) => ({
      name: own.length > 1 ? ALL_SIGNALS : own[0].name,
      signals: binned(own, variations, ends),
    })),
  };
}

/** The significance of a fit to a table's own events, in automatic bins and with no variations. */
export function tableSignificance(table: CutTable, { samples }: Hypothesis, systematic: number): Estimate {
  const passing = passingIn(table);
  const [signal, background] = [true, false].map((isSignal) => ({
    name: '',
    parts: samples.filter((sample) => sample.signal === isSignal).map(passing),
    varied: [],
  }));
  const ends = automaticEnds([signal.parts], background.parts);
  const processes = { signals: [signal], backgrounds: [background], variations: [] };
  const [channel] = channelsOf(templatesOf(processes, ends, { sumSignals: true, systematic }));
  return channel.backgrounds.length > 0 ? discovery(channel) : { value: 0, error: 0 };
}
