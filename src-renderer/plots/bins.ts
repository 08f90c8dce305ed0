import { bisectRight, range, sum } from 'd3';
import type { ClassHistogram, Sums } from '../../src-main/contract/histogram.ts';
import type { CsvTable } from '../marks/csv.ts';
import type { Point } from '../marks/plot.ts';
import { formatNumber } from '../theme/format.ts';

export interface Heights {
  values: number[];
  errors: number[];
}

export function edgesOf({ low, high, signal }: ClassHistogram): number[] {
  const bins = signal.weight.length;
  return range(bins + 1).map((edge) => low + ((high - low) * edge) / bins);
}

/** The weight in each bin with its error, as shares of the whole if `normalised`. */
export function heightsOf({ weight, weightSquared }: Sums, normalised: boolean): Heights {
  const total = normalised ? Math.abs(sum(weight)) || 1 : 1;
  return {
    values: weight.map((value) => value / total),
    errors: weightSquared.map((value) => Math.sqrt(value) / total),
  };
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

export function classHistogramTable(histogram: ClassHistogram, normalised = true): CsvTable {
  return binTable(edgesOf(histogram), [
    ['signal', heightsOf(histogram.signal, normalised)],
    ['background', heightsOf(histogram.background, normalised)],
  ]);
}
