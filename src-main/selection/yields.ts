import { range } from 'd3-array';
import type { Yield } from '../contract/data/views.ts';
import { type RowStates, tallyRows } from '../kernels/events.ts';
import { DROPPED } from './labels.ts';
import type { Population } from './population.ts';

/** The rows of one sample and group, on one side of the split, that pass exactly so many steps. */
export interface Tally extends Yield {
  sample: number;
  group: number;
  test: number;
  reach: number;
}

/** Leaves out the empty ones. */
export async function talliesOf(
  { spans, groups, test, weights }: Population,
  { reach, steps }: Pick<RowStates, 'reach' | 'steps'>,
): Promise<Tally[]> {
  const cells = range(DROPPED + 1).flatMap((group) =>
    range(2 * steps + 2).map((cell) => ({ group, reach: cell >> 1, test: cell & 1 })),
  );
  const tallies: Tally[] = [];
  for (const { source, start, end } of spans) {
    const own = {
      groups: groups.subarray(start, end),
      test: test.subarray(start, end),
      reach: reach.subarray(start, end),
      steps,
    };
    const sums = await tallyRows(own, weights.subarray(start, end));
    for (const [index, cell] of cells.entries()) {
      const [rows, weight, weightSquared] = sums.subarray(3 * index, 3 * index + 3);
      if (rows > 0) tallies.push({ ...cell, sample: source.sample, rows, weight, weightSquared });
    }
  }
  return tallies;
}

export function yieldOf(tallies: readonly Tally[], counts: (tally: Tally) => boolean): Yield {
  const total = { rows: 0, weight: 0, weightSquared: 0 };
  for (const { rows, weight, weightSquared } of tallies.filter(counts)) {
    total.rows += rows;
    total.weight += weight;
    total.weightSquared += weightSquared;
  }
  return total;
}
