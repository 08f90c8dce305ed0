import { range } from 'd3-array';
import type { ByGroup } from '../../contract/data/views.ts';
import type { Sums } from '../../contract/histogram.ts';
import { type Axis, fillHistogram, type RowClasses } from '../../kernels/events.ts';
import type { Rows } from '../../numerics/rows.ts';
import { byGroup, placeOf } from '../../selection/labels.ts';
import type { Population } from '../../selection/population.ts';

/** Fills every group's histogram in one pass. The edge bins take the overflow. */
export async function fill(
  values: Float32Array,
  rows: Rows,
  population: Population,
  axis: Axis,
): Promise<ByGroup<{ sums: Sums; missing: number }>> {
  const at = await fillKinds(values, rows, population, axis);
  return byGroup((group) => at(placeOf(group, population)));
}

/** The same by a kind of row's place, which for a class is its label. */
export async function fillKinds(
  values: Float32Array,
  rows: Rows,
  population: RowClasses & Pick<Population, 'weights'>,
  axis: Axis,
): Promise<(place: number) => { sums: Sums; missing: number }> {
  const stride = 3 * (axis.bins + 1);
  const cells = await fillHistogram([values], [axis], rows, population.weights, population);
  return (place) => {
    const sums = (offset: number): number[] =>
      range(axis.bins).map((bin) => cells[place * stride + 3 * bin + offset]);
    return {
      sums: { rows: sums(0), weight: sums(1), weightSquared: sums(2) },
      missing: cells[(place + 1) * stride - 3],
    };
  };
}
