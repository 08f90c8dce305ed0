// How many events, and how much weight, each class has among some rows.
import { sum } from 'd3-array';
import { scaledWeights, type Strata, type StratumSums, stratumSums } from '../kernels/strata.ts';
import { filterRows, type Rows } from '../numerics/rows.ts';
import { effectiveCount } from '../statistics/scores.ts';
import type { Frame } from './frame.ts';

/** Without a target there are two classes. The events of a regression are all of one. */
type Weighted = Pick<Frame, 'labels' | 'weights'> & Partial<Pick<Frame, 'target'>>;

const classCountOf = ({ target }: Pick<Weighted, 'target'>): number =>
  target?.kind === 'values' ? 1 : (target?.count ?? 2);

/** A stratum is one class of one sample. This numbers them, so that rows can be dealt or drawn within each. */
export const stratumOf = (frame: Pick<Weighted, 'target'>, sample: number, label: number): number =>
  classCountOf(frame) * sample + label;

/** The sums are indexed by label, and run over `rows` or else over all. The same holds for the three below. */
export function classSums({ labels, weights, target }: Weighted, rows?: Rows): StratumSums[] {
  return stratumSums({ labels, weights, rows }, classCountOf({ target }));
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

/** Divides the rows' weights by their strata's divisors, and scales them to a mean magnitude of 1. */
export function rescaled(
  events: Strata & { rows: Rows },
  sums: StratumSums[],
  divisors: number[],
): Float64Array {
  const size = sum(sums, ({ absolute }, stratum) => absolute / divisors[stratum]);
  return scaledWeights(events, divisors, events.rows.length / size);
}
