// How many events, and how much weight, each class has among some rows.
import { sum } from 'd3-array';
import { Status } from '../kernels/events.ts';
import { scaledWeights, type Strata, type StratumSums, stratumSums } from '../kernels/strata.ts';
import { filterRows, type Rows } from '../numerics/rows.ts';
import { effectiveCount } from '../statistics/scores.ts';
import type { Frame, TrainingSet } from './frame.ts';

type Weighted = Pick<Strata, 'target' | 'labels' | 'weights'>;

/** The sums are indexed by label, and run over `rows` or else over all. The same holds for the three below. */
export function classSums({ labels, weights, target }: Weighted, rows?: Rows): StratumSums[] {
  return stratumSums({ target, labels, weights, rows }, 1);
}

export function classWeights(events: Weighted, rows?: Rows): Float64Array {
  return Float64Array.from(classSums(events, rows), ({ weight }) => weight);
}

export function classCounts(events: Weighted, rows?: Rows): number[] {
  return classSums(events, rows).map((sums) => sums.rows);
}

export function effectiveCounts(events: Weighted, rows?: Rows): number[] {
  return classSums(events, rows).map(({ weight, weightSquared }) => effectiveCount(weight, weightSquared));
}

export function hasBothClasses(events: Weighted, rows?: Rows): boolean {
  return classWeights(events, rows).every((total) => total > 0);
}

/** Most frames have no weight of 0, and one quick search for it spares the walk over their rows. */
export function weightedRows({ weights }: Frame, rows: Rows): Rows {
  return weights.includes(0) ? filterRows(rows, (row) => weights[row] !== 0) : rows;
}

/** Divides the rows' weights by their classes' divisors, and scales them to a mean magnitude of 1. */
export function rescaled(
  { frame, rows, weights }: TrainingSet,
  sums: StratumSums[],
  divisors: number[],
): TrainingSet {
  const size = sum(sums, ({ absolute, label }) => absolute / divisors[label]);
  const events = { target: frame.target, labels: frame.labels, weights, rows };
  return { frame, rows, weights: scaledWeights(events, divisors, rows.length / size) };
}

/** Gives 1 for each of these labels whose class is signal. */
export function sidesOf({ target }: Pick<Frame, 'target'>, labels: Uint8Array): Uint8Array {
  const isSignal = target.kind === 'classes' && target.sides?.isSignal;
  return isSignal ? labels.map((label) => Number(isSignal[label])) : labels;
}

/** A view in which several classes are just signal and background, for all that counts yields. */
export function twoSided(frame: Frame): Frame {
  if (frame.target.kind !== 'classes' || !frame.target.sides) return frame;
  const statuses = frame.statuses();
  const labels = sidesOf(frame, frame.labels).map((side, row) =>
    statuses[row] === Status.labelled ? side : 0,
  );
  return { ...frame, target: { kind: 'classes', count: 2 }, labels };
}
