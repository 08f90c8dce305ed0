import { sum, tickStep } from 'd3';
import type { ByGroup, Group, SampleHistograms } from '../../src-main/contract/data/views.ts';
import type { Sums } from '../../src-main/contract/histogram.ts';
import type { LegendEntry, Readout } from '../marks/plot.ts';
import { BACKGROUND, SERIES } from '../theme/colors.ts';
import { formatEstimate, formatNumber } from '../theme/format.ts';
import { binAt, binTitle, type Heights, heightsOf, ratioOf } from './bins.ts';
import { GROUP_LOOKS, GROUPS } from './groups.ts';

/** One histogram as it is drawn. */
export interface Series extends Heights, LegendEntry {
  /** In a stack, the top of what lies below it. */
  base?: number[];
}

interface Ratio extends Heights {
  label: string;
  color: string;
  /** One means agreement, as it does unless yields of signal and background are compared. */
  aroundOne: boolean;
  /** The background's relative error, where the ratio's own errors are the data's alone. */
  band: Heights | null;
}

/** What a plot with a ratio panel shows. */
export interface Comparison {
  series: Series[];
  /** The whole background, where it is stacked. */
  total: Heights | null;
  ratio: Ratio | null;
}

const MARKS = { signal: 'filled', background: 'hatched', unlabelled: 'point' } as const;
const STACK_COLORS = [BACKGROUND, SERIES[1], SERIES[3], SERIES[5], SERIES[4]];
const hasEvents = ({ rows }: Sums): boolean => rows.some((count) => count > 0);

function groupSeries(group: Group, sums: Sums, normalised: boolean): Series {
  const { label, color } = GROUP_LOOKS[group];
  const ink = group === 'unlabelled' ? 'var(--text)' : color;
  return { label, color: ink, mark: MARKS[group], ...heightsOf(sums, normalised) };
}

/** Each group that has events, summing to one. Data is drawn as points, unless it is alone. */
export function shapesOf(groups: ByGroup<Sums>): Series[] {
  const series = GROUPS.filter((group) => hasEvents(groups[group])).map((group) =>
    groupSeries(group, groups[group], true),
  );
  const alone = series.length === 1 && series[0].mark === 'point';
  return alone ? [{ ...series[0], ...GROUP_LOOKS.unlabelled, mark: 'filled' }] : series;
}

function added(parts: { sums: Sums }[], bins: number): Sums {
  const total = (key: keyof Sums): number[] =>
    Array.from({ length: bins }, (_, bin) => sum(parts, ({ sums }) => sums[key][bin]));
  return { rows: total('rows'), weight: total('weight'), weightSquared: total('weightSquared') };
}

function byGroup({ series }: SampleHistograms): ByGroup<Sums> {
  const of = (wanted: Group): Sums =>
    added(
      series.filter(({ group }) => group === wanted),
      series[0]?.sums.rows.length ?? 0,
    );
  return { signal: of('signal'), background: of('background'), unlabelled: of('unlabelled') };
}

/** Data over background where there is data, and otherwise signal over background. */
function ratioToBackground(groups: ByGroup<Sums>, normalised: boolean): Ratio | null {
  const top = (['unlabelled', 'signal'] as const).find((group) => hasEvents(groups[group]));
  if (!top || !hasEvents(groups.background)) return null;
  const { color, ...numerator } = groupSeries(top, groups[top], normalised);
  const background = heightsOf(groups.background, normalised);
  if (top === 'signal')
    return { label: 'S / B', color, aroundOne: normalised, band: null, ...ratioOf(numerator, background) };
  const exact = { ...background, errors: background.errors.map(() => 0) };
  return {
    label: 'Data / B',
    color,
    aroundOne: true,
    band: ratioOf(background, exact),
    ...ratioOf(numerator, exact),
  };
}

export function compareShapes(histograms: SampleHistograms): Comparison {
  const groups = byGroup(histograms);
  return { series: shapesOf(groups), total: null, ratio: ratioToBackground(groups, true) };
}

/** The smallest at the bottom, where a log scale shows it. Those beyond the colours become one. */
function stackedBackgrounds({ series }: SampleHistograms): Series[] {
  const largestFirst = series
    .filter(({ group, sums }) => group === 'background' && hasEvents(sums))
    .toSorted((a, b) => sum(b.sums.weight) - sum(a.sums.weight));
  const bins = series[0]?.sums.rows.length ?? 0;
  const rest = largestFirst.length > STACK_COLORS.length ? largestFirst.splice(STACK_COLORS.length - 1) : [];
  const layers = [
    ...largestFirst,
    ...(rest.length > 0 ? [{ sample: 'Other', sums: added(rest, bins) }] : []),
  ];
  return layers.map(({ sample, sums }, index) => ({
    label: layers.length > 1 ? sample : GROUP_LOOKS.background.label,
    color: STACK_COLORS[index],
    mark: layers.length > 1 ? 'filled' : 'hatched',
    base: added(layers.slice(index + 1), bins).weight,
    ...heightsOf(sums, false),
  }));
}

/** A signal too small to see beside the background is drawn a round number of times larger, and its label says so. */
function visibleSignal({ signal, background }: ByGroup<Sums>): Series {
  const shortfall = sum(background.weight) / sum(signal.weight);
  const factor = shortfall > 5 && shortfall < Infinity ? tickStep(0, shortfall, 2) : 1;
  const { label, color, values, errors } = groupSeries('signal', signal, false);
  return {
    label: factor > 1 ? `${label} × ${formatNumber(factor)}` : label,
    color,
    mark: 'line',
    values: values.map((value) => value * factor),
    errors: errors.map((error) => error * factor),
  };
}

export function compareYields(histograms: SampleHistograms): Comparison {
  const groups = byGroup(histograms);
  return {
    series: [
      ...stackedBackgrounds(histograms),
      ...(hasEvents(groups.signal) ? [visibleSignal(groups)] : []),
      ...(hasEvents(groups.unlabelled) ? [groupSeries('unlabelled', groups.unlabelled, false)] : []),
    ],
    total: hasEvents(groups.background) ? heightsOf(groups.background, false) : null,
    ratio: ratioToBackground(groups, false),
  };
}

export function readoutOf(
  edges: number[],
  series: (Heights & { label: string; color?: string })[],
  x: number,
): Readout {
  const bin = binAt(edges, x);
  return {
    title: binTitle(edges, bin),
    rows: series.map(({ label, color, values, errors }) => ({
      label,
      color,
      value: formatEstimate(values[bin], errors[bin]),
    })),
    at: { x: (edges[bin] + edges[bin + 1]) / 2 },
  };
}

/** Each bin is centred on one whole number. */
export const countsWholeNumbers = ([first, second]: number[]): boolean =>
  second - first === 1 && Number.isInteger(first + 0.5);
