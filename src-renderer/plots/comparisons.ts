// The ways to show one column's histograms of all the samples.
import { sum, tickStep } from 'd3';
import type { ByGroup, Group, SampleHistograms } from '../../src-main/contract/data/views.ts';
import type { Sums } from '../../src-main/contract/histogram.ts';
import { BACKGROUND, SERIES, seriesColor, SIGNAL } from '../theme/colors.ts';
import { formatNumber } from '../theme/format.ts';
import { type Heights, heightsOf, ratioOf } from './bins.ts';
import { GROUP_LOOKS, GROUPS, seriesTitle } from './groups.ts';
import { groupSeries, hasEvents, type Series, shapesOf } from './series.ts';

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

const STACK_COLORS = [BACKGROUND, SERIES[1], SERIES[3], SERIES[5], SERIES[4]];
const SIGNAL_LOOKS = [SIGNAL, 'var(--text)'].flatMap((color) =>
  (['line', 'dashed'] as const).map((mark) => ({ color, mark })),
);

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
function ratioToBackground(groups: ByGroup<Sums>, normalised: boolean, signal = 'S'): Ratio | null {
  const top = (['unlabelled', 'signal'] as const).find((group) => hasEvents(groups[group]));
  if (!top || !hasEvents(groups.background)) return null;
  const { color, ...numerator } = groupSeries(top, groups[top], normalised);
  const background = heightsOf(groups.background, normalised);
  if (top === 'signal')
    return {
      label: `${signal} / B`,
      color,
      aroundOne: normalised,
      band: null,
      ...ratioOf(numerator, background),
    };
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
function visibleSignal(label: string, signal: Sums, background: Sums, place: number): Series {
  const shortfall = sum(background.weight) / sum(signal.weight);
  const factor = shortfall > 5 && shortfall < Infinity ? tickStep(0, shortfall, 2) : 1;
  const { values, errors } = heightsOf(signal, false);
  return {
    label: factor > 1 ? `${label} × ${formatNumber(factor)}` : label,
    ...SIGNAL_LOOKS[place],
    values: values.map((value) => value * factor),
    errors: errors.map((error) => error * factor),
  };
}

/** Several signals are rival hypotheses, such as mass points, unless they are to be summed. The ratio is the first's. */
export function compareYields(histograms: SampleHistograms, sumSignals: boolean): Comparison {
  const groups = byGroup(histograms);
  const samples = histograms.series.filter(({ group, sums }) => group === 'signal' && hasEvents(sums));
  const apart = !sumSignals && samples.length > 1 && samples.length <= SIGNAL_LOOKS.length;
  const signals = apart
    ? samples
    : samples.slice(0, 1).map(() => ({ sample: 'Signal', sums: groups.signal }));
  const first = apart ? { ...groups, signal: samples[0].sums } : groups;
  return {
    series: [
      ...stackedBackgrounds(histograms),
      ...signals.map(({ sample, sums }, place) => visibleSignal(sample, sums, groups.background, place)),
      ...(hasEvents(groups.unlabelled) ? [groupSeries('unlabelled', groups.unlabelled, false)] : []),
    ],
    total: hasEvents(groups.background) ? heightsOf(groups.background, false) : null,
    ratio: ratioToBackground(first, false, apart ? samples[0].sample : 'S'),
  };
}

/** The shape of each sample, or of the largest of a class that has more than there are colours. */
export function compareSamples({ series }: SampleHistograms): Comparison {
  const marks = { signal: 'line', background: 'dashed', unlabelled: 'point' } as const;
  const drawn = GROUPS.flatMap((wanted) =>
    series
      .filter(({ group, sums }) => group === wanted && hasEvents(sums))
      .toSorted((a, b) => sum(b.sums.weight) - sum(a.sums.weight))
      .slice(0, SERIES.length),
  );
  return {
    series: drawn.map(({ sample, group, sums }, place) => ({
      label: seriesTitle({ sample, group }, series),
      color: seriesColor(place),
      mark: marks[group],
      ...heightsOf(sums, true),
    })),
    total: null,
    ratio: null,
  };
}
