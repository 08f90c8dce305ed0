import { bisectRight, range, sum } from 'd3';
import type { ClassHistogram, Sums } from '../../src-main/contract/histogram.ts';
import { roundedTo } from '../../src-main/contract/wording.ts';
import type { CsvTable } from '../marks/csv.ts';
import type { Point, Range } from '../marks/plot.ts';
import { formatNumber } from '../theme/format.ts';

export interface Heights {
  values: number[];
  errors: number[];
}

export const equalEdges = (low: number, high: number, bins: number): number[] =>
  range(bins + 1).map((edge) => low + ((high - low) * edge) / bins);

export const edgesOf = ({ low, high, signal }: ClassHistogram): number[] =>
  equalEdges(low, high, signal.weight.length);

/** The weight in each bin with its error, as shares of the whole if `normalised`. */
export function heightsOf({ weight, weightSquared }: Sums, normalised: boolean): Heights {
  const total = normalised ? Math.abs(sum(weight)) || 1 : 1;
  return {
    values: weight.map((value) => value / total),
    errors: weightSquared.map((value) => Math.sqrt(value) / total),
  };
}

/** Of two independent histograms. A bin whose reference is empty has no ratio. */
export function ratioOf(top: Heights, reference: Heights): Heights {
  const values = top.values.map((value, bin) =>
    reference.values[bin] > 0 ? value / reference.values[bin] : NaN,
  );
  const errors = values.map(
    (ratio, bin) => Math.hypot(top.errors[bin], ratio * reference.errors[bin]) / reference.values[bin],
  );
  return { values, errors };
}

/** A point in the middle of each bin that holds events. */
export function binPoints(edges: number[], { values, errors }: Heights): (Point & { error: number })[] {
  return values
    .map((y, bin) => ({ x: (edges[bin] + edges[bin + 1]) / 2, y, error: errors[bin] }))
    .filter(({ error }) => error > 0);
}

export const tipsOf = ({ values, errors }: Heights): number[] =>
  values.flatMap((value, bin) => [value, value + errors[bin]]);

export const binAt = (edges: number[], value: number): number =>
  bisectRight(edges, value, 1, edges.length - 1) - 1;

export const binTitle = (edges: number[], bin: number): string =>
  `${formatNumber(edges[bin])} to ${formatNumber(edges[bin + 1])}`;

export function binTable(edges: number[], series: [name: string, heights: Heights][]): CsvTable {
  return [
    ['low', 'high', ...series.flatMap(([name]) => [name, `${name} error`])],
    ...edges
      .slice(1)
      .map((high, bin) => [
        edges[bin],
        high,
        ...series.flatMap(([, { values, errors }]) => [values[bin], errors[bin]]),
      ]),
  ];
}

/** Rounds a dragged value to about a two-hundredth of the axis. */
export const roundedOnAxis = (value: number, axisLength: number): number =>
  roundedTo(value, Math.ceil(-Math.log10(axisLength / 200)));

export function draggedInterval([from, to]: Range, [low, high]: Range): [number, number] {
  return [roundedOnAxis(Math.max(from, low), high - low), roundedOnAxis(Math.min(to, high), high - low)];
}
