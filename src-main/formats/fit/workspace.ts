// A fit as a pyhf workspace (schema 1.0.0). pyhf's default interpolations are the ones that our likelihood uses.
import { max } from 'd3-array';
import type { Channel, SignalFit, Template } from '../../contract/fit.ts';
import { nuisancesOf, summed } from '../../statistics/fit/likelihood.ts';
import { identifiers } from './names.ts';

const CHANNEL = 'score';
const STRENGTH = 'mu';
const SIMULATION = `staterror_${CHANNEL}`;
/** pyhf's own bounds on a nuisance α, and on the strength and each γ. */
const ALPHA_BOUND = 5;
const FACTOR_BOUND = 10;

export function workspaceText(channel: Channel, fit: SignalFit, observed: number[]): string {
  const { signals, backgrounds } = channel;
  const nuisances = nuisancesOf(channel);
  const parameters = identifiers(nuisances, [STRENGTH, SIMULATION, 'lumi']);
  const processes = [...signals, ...backgrounds];
  const names = identifiers(processes.map(({ name }) => name));

  const modifiersOf = (process: Template): object[] => [
    signals.includes(process)
      ? { name: STRENGTH, type: 'normfactor', data: null }
      : { name: SIMULATION, type: 'staterror', data: process.variances.map(Math.sqrt) },
    ...process.shifts.flatMap(({ nuisance, factors: [lo, hi], shapes }) => {
      const name = parameters[nuisances.indexOf(nuisance)];
      const shape = shapes
        ? [{ name, type: 'histosys', data: { lo_data: shapes[0], hi_data: shapes[1] } }]
        : [];
      return [{ name, type: 'normsys', data: { lo, hi } }, ...shape];
    }),
  ];

  // The bounds must not stop a fit short. No parameter is pulled by more errors than the significance.
  const reach = Math.ceil(fit.significance);
  const pulls = [
    ...parameters.map((name) => ({ name, bounds: [[-reach, reach]] })),
    { name: SIMULATION, bounds: summed(backgrounds).map(() => [1e-10, FACTOR_BOUND + reach]) },
  ];
  const largest = Math.max(FACTOR_BOUND, Math.ceil(2 * (max(fit.limitBand, (limit) => limit) ?? 0)));
  const config = {
    poi: STRENGTH,
    parameters: [
      { name: STRENGTH, bounds: [[0, largest]], inits: [1] },
      ...(reach > ALPHA_BOUND ? pulls : []),
    ],
  };
  const samples = processes.map((process, at) => ({
    name: names[at],
    data: process.yields,
    modifiers: modifiersOf(process),
  }));
  const workspace = {
    version: '1.0.0',
    channels: [{ name: CHANNEL, samples }],
    observations: [{ name: CHANNEL, data: observed }],
    measurements: [{ name: names[0], config }],
  };
  return `${JSON.stringify(workspace, null, 2)}\n`;
}
