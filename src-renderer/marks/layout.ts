import { max } from 'd3';
import { fitTicks, type Ticks } from './axes.ts';
import type { Axis, LegendEntry, Point } from './plot.ts';
import { LINE_HEIGHT, shorten, textWidth } from './text.ts';

export const SWATCH_WIDTH = 16;
export const TITLE_SIZE = 12;
export const LABEL_GAP = 5;
const TITLE_ROOM = 18;
const LEGEND_ROW = 16;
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
  let [x, y] = [0, LEGEND_ROW / 2];
  return entries.map((entry) => {
    const label = shorten(entry.label, width - SWATCH_WIDTH - LABEL_GAP);
    const length = SWATCH_WIDTH + LABEL_GAP + textWidth(label);
    if (x > 0 && x + length > width) [x, y] = [0, y + LEGEND_ROW];
    const placed = { ...entry, label, x, y };
    x += length + 14;
    return placed;
  });
}

function withShortNames(axis: Axis, room: number): Axis {
  const longest = Math.min(LONGEST_NAME, room);
  return { ...axis, categories: axis.categories?.map((name) => shorten(name, longest)) };
}

const widest = (texts: readonly string[]): number => max(texts, (text) => textWidth(text)) ?? 0;
const labelsOf = ({ major }: Ticks): string[] => major.map(({ text }) => text);

/** Sizes the margins to the labels, so that none is clipped. */
export function layOut(request: Request): Layout {
  const x = withShortNames(request.x, request.height / 3);
  const y = withShortNames(request.y, request.width / 3);
  const right = 10;
  const ticksUp = (length: number): Ticks =>
    fitTicks(y, length, () => (y.categories ? 12 : Math.max(Math.min(length / 5, 32), 14)));
  const marginFor = (ticks: Ticks): number =>
    request.left ??
    Math.ceil((y.unlabelled ? 0 : widest(labelsOf(ticks)) + LABEL_GAP) + (y.label ? TITLE_ROOM : 0) + 2);

  const within = (left: number): Layout => {
    const width = Math.max(request.width - left - right, 1);
    const legend = placeLegend(request.legend, width);
    const top = (legend.at(-1)?.y ?? -LEGEND_ROW / 2) + LEGEND_ROW / 2 + 6;
    const names = x.categories ?? [];
    const upright = (widest(names) + 8) * Math.min(names.length, Math.abs(x.domain[1] - x.domain[0])) > width;
    const labelRoom = x.unlabelled ? 0 : upright ? widest(names) : LINE_HEIGHT;
    const bottom = Math.ceil(LABEL_GAP + labelRoom + (x.label ? TITLE_ROOM : 1));
    const height = Math.max(request.height - top - bottom, 1);
    const xTicks = fitTicks(x, width, (text) => (upright ? 12 : textWidth(text) + (x.categories ? 8 : 24)));
    return { left, top, width, height, bottom, xTicks, yTicks: ticksUp(height), upright, legend };
  };

  // The margin decides how the legend wraps, which decides the ticks, which decide the margin.
  let layout = within(marginFor(ticksUp(request.height / 2)));
  while (marginFor(layout.yTicks) > layout.left) layout = within(marginFor(layout.yTicks));
  return layout;
}
