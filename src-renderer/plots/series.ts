import type { ByGroup, Group } from '../../src-main/contract/data/views.ts';
import type { ClassHistogram, Sums } from '../../src-main/contract/histogram.ts';
import type { LegendEntry, Readout } from '../marks/plot.ts';
import { classColor } from '../theme/colors.ts';
import { formatEstimate } from '../theme/format.ts';
import { binAt, binTitle, type Heights, heightsOf } from './bins.ts';
import { GROUP_LOOKS, GROUPS } from './groups.ts';

/** One histogram as it is drawn. */
export interface Series extends Heights, LegendEntry {
  /** In a stack, the top of what lies below it. */
  base?: number[];
}

const MARKS = { signal: 'filled', background: 'hatched', unlabelled: 'point' } as const;
export const hasEvents = ({ rows }: Sums): boolean => rows.some((count) => count > 0);

export function groupSeries(group: Group, sums: Sums, normalised: boolean): Series {
  const { label, color } = GROUP_LOOKS[group];
  const ink = group === 'unlabelled' ? 'var(--text)' : color;
  return { label, color: ink, mark: MARKS[group], ...heightsOf(sums, normalised) };
}

/** Outlines, as several filled shapes would hide each other. */
export const classShapes = (classes: (Sums & { name: string })[]): Series[] =>
  classes.flatMap((sums, label) =>
    hasEvents(sums)
      ? { label: sums.name, color: classColor(label), mark: 'line', ...heightsOf(sums, true) }
      : [],
  );

/** Each group that has events, summing to one. Data is drawn as points, unless it is alone. */
export function shapesOf({
  classes,
  ...groups
}: Partial<ByGroup<Sums>> & Pick<ClassHistogram, 'classes'>): Series[] {
  if (classes) return [...classShapes(classes), ...shapesOf({ unlabelled: groups.unlabelled })];
  const series = GROUPS.flatMap((group) => {
    const sums = groups[group];
    return sums && hasEvents(sums) ? groupSeries(group, sums, true) : [];
  });
  const alone = series.length === 1 && series[0].mark === 'point';
  return alone ? [{ ...series[0], ...GROUP_LOOKS.unlabelled, mark: 'filled' }] : series;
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
