// The ways to show one column's histograms of all the samples.
import { sum, tickStep } from 'd3';
import type { ByGroup, Group, SampleHistograms } from '../../src-main/contract/data/views.ts';
import type { Sums } from '../../src-main/contract/histogram.ts';
import { BACKGROUND, MORE_SERIES, SERIES, SIGNAL } from '../theme/colors.ts';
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

type Sample = SampleHistograms['series'][number];

const MAX_LAYERS = 5;
const MAX_SIGNALS = 4;
const OTHER_COLOR = SERIES[4];
const SAMPLE_COLORS: ByGroup<string[]> = {
  signal: [SIGNAL, 'var(--text)', ...MORE_SERIES.toReversed()],
  background: [BACKGROUND, SERIES[1], SERIES[3], SERIES[5], ...MORE_SERIES],
  unlabelled: [SERIES[4], ...MORE_SERIES, 'var(--text)'],
};

/**
 * A sample's colour follows its place in the list of samples, which no cut or scale changes. Those beyond the
 * colours borrow one that is not drawn.
 */
function colored(
  drawn: Sample[],
  { series }: Pick<SampleHistograms, 'series'>,
): (Sample & { color: string })[] {
  const own = (sample: Sample): string | undefined =>
    SAMPLE_COLORS[sample.group][series.filter(({ group }) => group === sample.group).indexOf(sample)];
  const taken = new Set(drawn.map(own));
  return drawn.map((sample) => {
    const color =
      own(sample) ?? SAMPLE_COLORS[sample.group].find((spare) => !taken.has(spare)) ?? OTHER_COLOR;
    taken.add(color);
    return { ...sample, color };
  });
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
  const { classes } = histograms;
  return {
    series: shapesOf({ ...groups, classes }),
    total: null,
    ratio: classes ? null : ratioToBackground(groups, true),
  };
}

/** The smallest at the bottom, where a log scale shows it. Of too many, the smallest become one. */
export function stackedBackgrounds(histograms: Pick<SampleHistograms, 'series'>, grouped = true): Series[] {
  // Whoever has made groups wants to see each.
  const most = grouped ? SAMPLE_COLORS.background.length : MAX_LAYERS;
  const { series } = histograms;
  const largestFirst = series
    .filter(({ group, sums }) => group === 'background' && hasEvents(sums))
    .toSorted((a, b) => sum(b.sums.weight) - sum(a.sums.weight));
  const bins = series[0]?.sums.rows.length ?? 0;
  const rest = largestFirst.length > most ? largestFirst.splice(most - 1) : [];
  const layers = [
    ...colored(largestFirst, histograms),
    ...(rest.length > 0 ? [{ sample: 'Other', sums: added(rest, bins), color: OTHER_COLOR }] : []),
  ];
  return layers.map(({ sample, sums, color }, index) => ({
    label: layers.length > 1 ? sample : GROUP_LOOKS.background.label,
    color,
    mark: layers.length > 1 ? 'filled' : 'hatched',
    base: added(layers.slice(index + 1), bins).weight,
    ...heightsOf(sums, false),
  }));
}

/** A signal too small to see beside the background is drawn a round number of times larger, and its label says so. */
function visibleSignal(
  { sample: label, sums: signal, color }: { sample: string; sums: Sums; color: string },
  background: Sums,
): Series {
  const shortfall = sum(background.weight) / sum(signal.weight);
  const factor = shortfall > 5 && shortfall < Infinity ? tickStep(0, shortfall, 2) : 1;
  const { values, errors } = heightsOf(signal, false);
  return {
    label: factor > 1 ? `${label} × ${formatNumber(factor)}` : label,
    color,
    mark: 'line',
    values: values.map((value) => value * factor),
    errors: errors.map((error) => error * factor),
  };
}

/** Several signals are rival hypotheses, such as mass points, unless they are to be summed. The ratio is the first's. */
export function compareYields(
  histograms: SampleHistograms,
  sumSignals: boolean,
  grouped = false,
): Comparison {
  const groups = byGroup(histograms);
  const samples = histograms.series.filter(({ group, sums }) => group === 'signal' && hasEvents(sums));
  const apart = !sumSignals && samples.length > 1 && samples.length <= MAX_SIGNALS;
  const signals = apart
    ? colored(samples, histograms)
    : samples.slice(0, 1).map(({ sample }) => ({
        sample: grouped && samples.length === 1 ? sample : 'Signal',
        sums: groups.signal,
        color: SIGNAL,
      }));
  const first = apart ? { ...groups, signal: samples[0].sums } : groups;
  return {
    series: [
      ...stackedBackgrounds(histograms, grouped),
      ...signals.map((signal) => visibleSignal(signal, groups.background)),
      ...(hasEvents(groups.unlabelled) ? [groupSeries('unlabelled', groups.unlabelled, false)] : []),
    ],
    total: hasEvents(groups.background) ? heightsOf(groups.background, false) : null,
    ratio: ratioToBackground(first, false, apart ? samples[0].sample : 'S'),
  };
}

/** The shape of each sample, or of the largest of a class that has more than there are colours. */
export function compareSamples(histograms: SampleHistograms): Comparison {
  const { series } = histograms;
  const marks = { signal: 'line', background: 'dashed', unlabelled: 'point' } as const;
  const drawn = GROUPS.flatMap((wanted) =>
    colored(
      series
        .filter(({ group, sums }) => group === wanted && hasEvents(sums))
        .toSorted((a, b) => sum(b.sums.weight) - sum(a.sums.weight))
        .slice(0, SERIES.length),
      histograms,
    ),
  );
  return {
    series: drawn.map(({ sample, group, sums, color }) => ({
      label: seriesTitle({ sample, group }, series),
      color,
      mark: marks[group],
      ...heightsOf(sums, true),
    })),
    total: null,
    ratio: null,
  };
}
