import { bisectLeft, bisectRight, group, interpolateLab, max, quantize, range, sort } from 'd3';
import type { ShapleySummary } from '../../../../src-main/contract/runs/shapley.ts';
import type { LegendEntry, Point, Range } from '../../../marks/plot.ts';
import { SERIES } from '../../../theme/colors.ts';

export type ShapleyColumn = ShapleySummary['columns'][number];

export interface SwarmDot extends Point {
  event: number;
  color: string;
}

// Blue and red would be taken for the classes.
const [LOW, HIGH, MISSING] = [SERIES[5], SERIES[1], SERIES[4]];
/** Mixing and parsing a colour for each of the thousands of dots would take most of the time. */
const SHADES = quantize(interpolateLab(LOW, HIGH), 65);
const shade = (share: number): string => SHADES[Math.round(share * (SHADES.length - 1))];
const BINS = 100;
/** A row is 1 high. */
const HALF_HEIGHT = 0.4;

export const swarmLegend = (columns: ShapleyColumn[]): LegendEntry[] => [
  { label: 'Feature is low', color: LOW, mark: 'point' },
  { label: 'High', color: HIGH, mark: 'point' },
  ...(columns.some(({ inputs }) => inputs.includes(null))
    ? [{ label: 'Missing', color: MISSING, mark: 'point' as const }]
    : []),
];

/** One row of the swarm, which is as thick at each place as there are events. The colour goes by the input's rank. */
export function swarmRow({ inputs, values }: ShapleyColumn, row: number, [low, high]: Range): SwarmDot[] {
  const ranked = sort(inputs.filter((input) => input !== null));
  const colorOf = (input: number | null): string =>
    input === null
      ? MISSING
      : shade((bisectLeft(ranked, input) + bisectRight(ranked, input)) / 2 / ranked.length);
  const bins = [
    ...group(range(values.length), (event) =>
      Math.floor((BINS * (values[event] - low)) / (high - low)),
    ).values(),
  ];
  const fullest = max(bins, ({ length }) => length) ?? 1;
  // Steps of the golden ratio spread a bin evenly, and mix events that come class by class.
  const spread = (at: number): number => 2 * ((0.5 + at * 0.618034) % 1) - 1;
  return bins.flatMap((events) =>
    events.map((event, at) => ({
      event,
      x: values[event],
      y: row + HALF_HEIGHT * Math.sqrt(events.length / fullest) * spread(at),
      color: colorOf(inputs[event]),
    })),
  );
}
