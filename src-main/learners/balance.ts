import { InputError } from '../contract/errors.ts';
import type { Frame } from '../frames/frame.ts';
import { filterRows, type Rows } from '../numerics/rows.ts';
import type { TrainingSet } from './learner.ts';

const CLASS_NAMES = ['background', 'signal'];

export interface Balancing {
  /** False leaves the classes their physical shares of the weight. */
  equalClasses: boolean;
  equalSignals: boolean;
}

/** Each class's total weight, by label. It refuses rows that cannot be trained on. */
function classTotals({ labels, weights }: Frame, rows: Rows): number[] {
  const totals = [0, 0];
  const counts = [0, 0];
  for (let position = 0; position < rows.length; position++) {
    totals[labels[rows[position]]] += weights[rows[position]];
    counts[labels[rows[position]]]++;
  }
  for (const [label, name] of CLASS_NAMES.entries()) {
    if (counts[label] === 0) throw new InputError(`There are no ${name} events with a weight to train on.`);
    if (!(totals[label] > 0 && totals[label] < Infinity)) {
      throw new InputError(
        `The weights of the ${name} training events add up to ${totals[label]}, and not to a positive number. Check the weight.`,
      );
    }
  }
  return totals;
}

/** By sample, what to divide a signal event's weight by for every signal sample to have the same share. */
function signalDivisors({ labels, weights, samples }: Frame, rows: Rows): Map<number, number> {
  const totals = new Map<number, number>();
  for (const row of rows) {
    if (labels[row] === 1) totals.set(samples[row], (totals.get(samples[row]) ?? 0) + weights[row]);
  }
  if ([...totals.values()].some((total) => total <= 0)) {
    throw new InputError(
      "A signal sample's weights do not add up to a positive number, so it cannot be given an equal share.",
    );
  }
  return new Map([...totals].map(([sample, total]) => [sample, total * totals.size]));
}

/** Only ratios of weights enter, so scaling them all by a power of two changes no bit of the result. */
export function balancedSet(
  frame: Frame,
  given: Rows,
  { equalClasses, equalSignals }: Balancing = { equalClasses: true, equalSignals: false },
): TrainingSet {
  const rows = filterRows(given, (row) => frame.weights[row] !== 0);
  const totals = classTotals(frame, rows);
  const shares = [1, equalClasses ? 1 : totals[1] / totals[0]];
  const divisors = equalSignals ? signalDivisors(frame, rows) : undefined;

  const weights = new Float64Array(frame.rowCount);
  let size = 0;
  for (let position = 0; position < rows.length; position++) {
    const row = rows[position];
    const label = frame.labels[row];
    const total = (label === 1 ? divisors?.get(frame.samples[row]) : undefined) ?? totals[label];
    weights[row] = (frame.weights[row] / total) * shares[label];
    size += Math.abs(weights[row]);
  }
  const scale = rows.length / size;
  for (let position = 0; position < rows.length; position++) weights[rows[position]] *= scale;
  return { frame, rows, weights };
}
