import { max, sum } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import type { Frame } from '../frames/frame.ts';
import { scaledWeights, type Strata, type StratumSums, stratumSums } from '../kernels/strata.ts';
import { classSums } from '../metrics/scored.ts';
import { filterRows, type Rows } from '../numerics/rows.ts';
import type { TrainingSet } from './learner.ts';

const CLASS_NAMES = ['background', 'signal'];

export interface Balancing {
  /** False leaves the classes their physical shares of the weight. */
  equalClasses: boolean;
  equalSignals: boolean;
}

/** Most frames have no weight of 0, and one quick search for it spares the walk over their rows. */
export function weightedRows({ weights }: Frame, rows: Rows): Rows {
  return weights.includes(0) ? filterRows(rows, (row) => weights[row] !== 0) : rows;
}

/** By label. It refuses rows that cannot be trained on. */
function trainableClasses(frame: Frame, rows: Rows): StratumSums[] {
  const classes = classSums(frame, rows);
  for (const [label, name] of CLASS_NAMES.entries()) {
    const { rows: count, weight } = classes[label];
    if (count === 0) throw new InputError(`There are no ${name} events with a weight to train on.`);
    if (!(weight > 0 && weight < Infinity)) {
      throw new InputError(
        `The weights of the ${name} training events add up to ${weight}, and not to a positive number. Check the weight.`,
      );
    }
  }
  return classes;
}

/** By stratum, what to divide a weight by for each class, and within the signal each sample, to add up alike. */
function equalSignalDivisors(strata: StratumSums[], backgroundTotal: number): number[] {
  const signals = strata.filter(({ rows }, stratum) => stratum % 2 === 1 && rows > 0);
  if (signals.some(({ weight }) => weight <= 0)) {
    throw new InputError(
      "A signal sample's weights do not add up to a positive number, so it cannot be given an equal share.",
    );
  }
  return strata.map(({ weight }, stratum) => (stratum % 2 === 1 ? weight * signals.length : backgroundTotal));
}

/** The rows' weights over their strata's divisors, scaled to a mean magnitude of 1. */
export function rescaled(
  events: Strata & { rows: Rows },
  sums: StratumSums[],
  divisors: number[],
): Float64Array {
  const size = sum(sums, ({ absolute }, stratum) => absolute / divisors[stratum]);
  return scaledWeights(events, divisors, events.rows.length / size);
}

/** Only ratios of weights enter, so scaling them all by a power of two changes no bit of the result. */
export function balancedSet(
  frame: Frame,
  given: Rows,
  { equalClasses, equalSignals }: Balancing = { equalClasses: true, equalSignals: false },
): TrainingSet {
  const rows = weightedRows(frame, given);
  const classes = trainableClasses(frame, rows);
  const [background, signal] = classes.map(({ weight }) => weight);
  const events = {
    labels: frame.labels,
    weights: frame.weights,
    rows,
    ...(equalSignals && { samples: frame.samples }),
  };
  const sums = equalSignals ? stratumSums(events, 2 * ((max(frame.samples) ?? 0) + 1)) : classes;
  const signalShare = equalClasses ? 1 : signal / background;
  const divisors = (equalSignals ? equalSignalDivisors(sums, background) : [background, signal]).map(
    (divisor, stratum) => (stratum % 2 === 1 ? divisor / signalShare : divisor),
  );
  return { frame, rows, weights: rescaled(events, sums, divisors) };
}
