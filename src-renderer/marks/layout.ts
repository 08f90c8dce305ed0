import { max } from 'd3';
import { fitTicks, type Ticks } from './axes.ts';
import type { Axis, LegendEntry, Point } from './plot.ts';
import { LINE_HEIGHT, shorten, textWidth } from './text.ts';

export const SWATCH_WIDTH = 16;
export const TITLE_SIZE = 12;
export const LABEL_GAP = 5;
export const RIGHT_MARGIN = 10;
const TITLE_ROOM = 18;
const LEGEND_ROW = 16;
const LEGEND_SHARE = 1 / 3;
const MIN_LEGEND_ROWS = 5;
const ENTRY_GAP = 14;
const MAX_WHOLE_NAMES = 5;
const LONGEST_NAME = 150;

export type PlacedEntry = LegendEntry & Point;

export interface Layout {
  left: number;
  top: number;
  width: number;
  height: number;
  /** From the frame to the bottom of the picture. */
  bottom: number;
  xTicks: Ticks;
  yTicks: Ticks;
  /** The names on the horizontal axis read upwards. */
  upright: boolean;
  legend: PlacedEntry[];
}

interface Request {
  x: Axis;
  y: Axis;
  width: number;
  height: number;
  legend: LegendEntry[];
  left?: number;
}

/** In rows above the frame, where it can hide no data. */
export function placeLegend(entries: LegendEntry[], width: number): PlacedEntry[] {
  // Many long names go two to a row, or they would leave no room for the plot.
  const longest = entries.length > MAX_WHOLE_NAMES ? (width - ENTRY_GAP) / 2 : width;
  let [x, y] = [0, LEGEND_ROW / 2];
  return entries.map((entry) => {
    const label = shorten(entry.label, longest - SWATCH_WIDTH - LABEL_GAP);
    const length = SWATCH_WIDTH + LABEL_GAP + textWidth(label);
    if (x > 0 && x + length > width) [x, y] = [0, y + LEGEND_ROW];
    const placed = { ...entry, label, x, y };
    x += length + ENTRY_GAP;
    return placed;
  });
}

/** The entries past so many rows are only counted. */
export function cutShort(legend: PlacedEntry[], rows: number): PlacedEntry[] {
  const kept = legend.filter(({ y }) => y < rows * LEGEND_ROW);
  if (kept.length === legend.length) return legend;
  const last = kept.length - 1;
  return kept.with(last, { ...kept[last], label: `${legend.length - last} more`, color: 'transparent' });
}

/** Only the names that are drawn are shortened, as an axis may have thousands. */
function withShortNames(axis: Axis, ticks: Ticks, longest: number): Ticks {
  if (!axis.categories) return ticks;
  return { ...ticks, major: ticks.major.map(({ value, text }) => ({ value, text: shorten(text, longest) })) };
}

const widest = (texts: readonly string[]): number => max(texts, (text) => textWidth(text)) ?? 0;
const labelsOf = ({ major }: Ticks): string[] => major.map(({ text }) => text);

/** Sizes the margins to the labels, so that none is clipped. */
export function layOut(request: Request): Layout {
  const { x, y } = request;
  const [longestAcross, longestUp] = [request.height, request.width].map((size) =>
    Math.min(LONGEST_NAME, size / 3),
  );
  const ticksUp = (length: number): Ticks =>
    withShortNames(
      y,
      fitTicks(y, length, () => (y.categories ? 12 : Math.max(Math.min(length / 5, 32), 14))),
      longestUp,
    );
  const marginFor = (ticks: Ticks): number =>
    request.left ??
    Math.ceil((y.unlabelled ? 0 : widest(labelsOf(ticks)) + LABEL_GAP) + (y.label ? TITLE_ROOM : 0) + 2);

  const within = (left: number): Layout => {
    const width = Math.max(request.width - left - RIGHT_MARGIN, 1);
    const rows = Math.max((request.height * LEGEND_SHARE) / LEGEND_ROW, MIN_LEGEND_ROWS);
    const legend = cutShort(placeLegend(request.legend, width), rows);
    const top = (legend.at(-1)?.y ?? -LEGEND_ROW / 2) + LEGEND_ROW / 2 + 6;
    const names = x.categories ?? [];
    const slot = width / Math.min(names.length, Math.abs(x.domain[1] - x.domain[0]));
    const nameRoom = (name: string): number => Math.min(textWidth(name), longestAcross) + 8;
    const upright = names.some((name) => nameRoom(name) > slot);
    const room = (text: string): number =>
      upright ? 12 : x.categories ? nameRoom(text) : textWidth(text) + 24;
    const xTicks = withShortNames(x, fitTicks(x, width, room), longestAcross);
    const labelRoom = x.unlabelled ? 0 : upright ? widest(labelsOf(xTicks)) : LINE_HEIGHT;
    const bottom = Math.ceil(LABEL_GAP + labelRoom + (x.label ? TITLE_ROOM : 1));
    const height = Math.max(request.height - top - bottom, 1);

    return { left, top, width, height, bottom, xTicks, yTicks: ticksUp(height), upright, legend };
  };

  // The margin decides how the legend wraps, which decides the ticks, which decide the margin.
  let layout = within(marginFor(ticksUp(request.height / 2)));
  while (marginFor(layout.yTicks) > layout.left) layout = within(marginFor(layout.yTicks));
  return layout;
}
