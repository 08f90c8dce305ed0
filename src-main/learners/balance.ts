import { max, rollup, sum } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import type { SignalWeighting } from '../contract/design.ts';
import { type Frame, type TrainingSet } from '../frames/frame.ts';
import { scaledWeights, type StratumSums, stratumSums } from '../kernels/strata.ts';
import { classSums, rescaled, weightedRows } from '../frames/classes.ts';
import type { Rows } from '../numerics/rows.ts';

const CLASS_NAMES = ['background', 'signal'];

/** Gives the sums by label, and refuses rows that cannot be trained on. */
function trainableClasses(frame: Frame, rows: Rows): StratumSums[] {
  const classes = classSums(frame, rows);
  for (const [label, { rows: count, weight }] of classes.entries()) {
    const { target } = frame;
    const named = target.kind === 'values' ? 'selected' : target.names?.[label];
    const name = named ?? (classes.length === 2 ? CLASS_NAMES[label] : `class ${label}`);
    if (count === 0) throw new InputError(`There are no ${name} events with a weight to train on.`);
    if (!(weight > 0 && weight < Infinity)) {
      throw new InputError(
        `The weights of the ${name} training events add up to ${weight}, and not to a positive number. Check the weight.`,
      );
    }
  }
  return classes;
}

/** Gives the frame as it is learned from. With `equal`, its groups of signal share the signal's weight in `rows` evenly. */
export function withSignalWeights(frame: Frame, { signals }: SignalWeighting, rows?: Rows): Frame {
  if (signals !== 'equal') return frame;
  const strata = stratumSums({ ...frame, rows }, (max(frame.samples) ?? 0) + 1);
  const groupOf = ({ sample }: StratumSums): number => frame.groups?.ofSample[sample] ?? sample;
  // Negative weights may cancel a small group, and then its net weight says nothing about its size.
  const sizeOf = (own: StratumSums[]): number =>
    Math.max(
      sum(own, ({ weight }) => weight),
      0,
    ) || sum(own, ({ absolute }) => absolute);
  const sizes = rollup(
    strata.filter(({ label, absolute }) => label === 1 && absolute > 0),
    sizeOf,
    groupOf,
  );
  if (sizes.size < 2) return frame;
  const share = sum(sizes.values()) / sizes.size;
  const divisors = strata.map((own) => (own.label === 1 ? (sizes.get(groupOf(own)) ?? share) / share : 1));
  return { ...frame, weights: scaledWeights(frame, divisors, 1) };
}

/** Adds rows for early stopping to watch, which are balanced among themselves. */
export function withValidation(training: TrainingSet, given: Rows, equalClasses: boolean): TrainingSet {
  const { rows: validation, weights } = balancedSet(training.frame, given, equalClasses);
  for (const row of training.rows) weights[row] = training.weights[row];
  return { ...training, weights, validation };
}

/**
 * Without `equalClasses`, the classes keep their physical shares of the weight. Only ratios of weights enter, so scaling
 * them all by a power of two changes no bit of the result.
 */
export function balancedSet(frame: Frame, given: Rows, equalClasses = true): TrainingSet {
  const rows = weightedRows(frame, given);
  const classes = trainableClasses(frame, rows);
  const divisors = classes.map(({ weight }) => weight / (equalClasses ? 1 : weight / classes[0].weight));
  return rescaled({ frame, rows, weights: frame.weights }, classes, divisors);
}
