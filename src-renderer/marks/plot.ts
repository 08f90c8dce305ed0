import type { ScaleContinuousNumeric } from 'd3';
import { createContext, getContext, setContext } from 'svelte';

export type Scale = ScaleContinuousNumeric<number, number>;
export type Range = [low: number, high: number];

export interface Point {
  x: number;
  y: number;
}

export interface Axis {
  domain: Range;
  label?: string;
  log?: boolean;
  /** Ticks only at whole numbers. */
  integer?: boolean;
  /** Names for the positions 0, 1, 2…, in place of numbers. `categoryAxis` builds such an axis. */
  categories?: readonly string[];
  /** Places for the ticks, where evenly spaced ones would not read as round numbers. */
  places?: readonly number[];
  format?(value: number): string;
  /** Ticks without labels, as above a ratio panel. */
  unlabelled?: boolean;
}

/** The inside of a frame. Pixels count from its top left corner. */
export interface Plot {
  readonly x: Scale;
  readonly y: Scale;
  readonly width: number;
  readonly height: number;
  /** Where the pointer or the arrow keys have put the readout. */
  readonly cursor: Point | null;
  /** Where a pointer is, in pixels and kept inside the frame. */
  locate(event: MouseEvent): Point;
}

export interface LegendEntry {
  label: string;
  color: string;
  mark: 'line' | 'dashed' | 'filled' | 'hatched' | 'point' | 'ring';
}

/** The values shown under the pointer. */
export interface Readout {
  title?: string;
  rows: { label: string; value: string; color?: string }[];
  /** Marks this place, in the axes' units: a line for one coordinate, and a ring for both. */
  at?: Partial<Point>;
}

export const [getPlot, setPlot] = createContext<Plot>();

export interface FrameMargin {
  id: string;
  readonly left: number;
}

const MARGINS = Symbol('margins');

/** A figure learns the left margins of the frames within it. A frame may stand outside any figure. */
export const setFrameMargins = (margins: FrameMargin[]): unknown => setContext(MARGINS, margins);
export const getFrameMargins = (): FrameMargin[] | undefined => getContext(MARGINS);

const FAR = 1e4;

/** A value's pixel. Zero on a log axis, or a huge value, lands far outside the frame and not at NaN. */
export function pixel(scale: Scale, value: number): number {
  const position = scale(value);
  // Hundredths keep paths short, and so quick to write and to parse.
  if (Number.isFinite(position)) return Math.round(Math.max(Math.min(position, FAR), -FAR) * 100) / 100;
  const [start, end] = scale.range();
  return value > 0 === end > start ? FAR : -FAR;
}

/** In pixels. A pointer that moves less while it is down has clicked. */
export const MIN_DRAG = 4;
