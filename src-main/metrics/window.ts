// What each event counts for in a window: all of its weight, none, or in a sideband the share that stands for the window.
import { extent, sum } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import { CLASS_OF_LABEL } from '../contract/flat.ts';
import { type Interval, intervalText, type MassWindow, windowExpression } from '../contract/mass-window.ts';
import type { CutTable } from '../contract/performance.ts';
import { WINDOW_COLUMN } from '../contract/runs/window.ts';
import type { CountingWindow } from '../contract/working-points.ts';
import { classWeights, weightedRows } from '../frames/classes.ts';
import { columnValues, type Frame } from '../frames/frame.ts';
import { gather } from '../kernels/gather.ts';
import { allRows } from '../numerics/rows.ts';
import { addSidebandEvent, emptySidebandSums, transferFactors } from '../statistics/mass/sidebands.ts';
import { centralRange } from './histograms.ts';
import { measurePart } from './performance.ts';

const widthOf = ([low, high]: Interval): number => high - low;
/** The values are float32, so an event that was stored at an end is still at it. */
const holds = ([low, high]: Interval, value: number): boolean =>
  value >= Math.fround(low) && value < Math.fround(high);

/** A range is refused if so many more events would be expected in the part of it that has none. */
const MAX_ABSENT = 10;

/** A sideband that reaches past the events would be taken as wider than it is. */
function requireFilled({ variable, sidebands }: MassWindow, parts: Frame[]): void {
  const background = parts.map((frame) =>
    columnValues(frame, WINDOW_COLUMN).filter(
      (_, row) => frame.labels[row] === 0 && frame.weights[row] !== 0,
    ),
  );
  const [low = NaN, high = NaN] = extent(background.flatMap((values) => extent(values)) as number[]);
  const reach = `The background's ${variable} runs from ${Number(low.toPrecision(6))} to ${Number(high.toPrecision(6))}.`;
  for (const sideband of sidebands) {
    const count = sum(background, (values) => sum(values, (value) => Number(holds(sideband, value))));
    const where = `The sideband of ${variable} from ${intervalText(sideband)}`;
    if (count === 0) throw new InputError(`${where} has no background events. ${reach}`);
    const filled = widthOf([Math.max(sideband[0], low), Math.min(sideband[1], high)]);
    if (count * (widthOf(sideband) / filled - 1) > MAX_ABSENT)
      throw new InputError(
        `${where} reaches past the events, so it would give too little background. ${reach}`,
      );
  }
}

/** Gives each row's factor. Unlabelled events are counted where the signal is. */
export function windowFactors(frame: Frame, window: CountingWindow, isData = false): Float64Array {
  const values = columnValues(frame, WINDOW_COLUMN);
  const factors = new Float64Array(frame.rowCount);
  if (typeof window === 'string') return factors.map((_, row) => Number(Boolean(values[row])));
  const inWindow = factors.map((_, row) => Number(holds(window.window, values[row])));
  if (isData || window.sidebands.length === 0) return inWindow;
  const places = Int32Array.from(values, (value) => window.sidebands.findIndex((own) => holds(own, value)));
  const sums = emptySidebandSums();
  for (const [row, place] of places.entries())
    if (place >= 0 && frame.labels[row] === 0) addSidebandEvent(sums, values[row], frame.weights[row]);
  const transfers = transferFactors(window, sums);
  return inWindow.map((own, row) => (frame.labels[row] === 0 ? (transfers[places[row]] ?? 0) : own));
}

/** The frame with its weights as they count in the window. */
export function windowed(frame: Frame, window?: CountingWindow, isData = false): Frame {
  if (window === undefined) return frame;
  const factors = windowFactors(frame, window, isData);
  return { ...frame, weights: frame.weights.map((weight, row) => weight * factors[row]) };
}

/** Refuses a window in which the first of the parts lacks a class. The parts are all the labelled events. */
export function requireCountable(window: CountingWindow, parts: Frame[]): void {
  const hasSidebands = typeof window !== 'string' && window.sidebands.length > 0;
  if (hasSidebands) requireFilled(window, parts);
  const lacking =
    CLASS_OF_LABEL[classWeights(windowed(parts[0], window)).findLastIndex((weight) => !(weight > 0))];
  if (!lacking) return;
  const text = typeof window === 'string' ? window : windowExpression(window);
  throw new InputError(
    lacking === 'signal'
      ? `The window ${text} has no signal, or too little to split.`
      : hasSidebands
        ? `The sidebands of ${window.variable} have no positive background, or too little to split.`
        : `The window ${text} has no background, or too little to split. Widen it, or give sidebands to estimate it from.`,
  );
}

/** The table of cuts on a part's margins, scaled to the window's yields in the part and the rest together. */
export function windowTable(
  window: CountingWindow,
  [part, rest]: [Frame, Frame],
  margins: Float64Array,
  { samples, seed }: { samples: string[]; seed: number },
): CutTable {
  requireCountable(window, [part, rest]);
  const parts: [Frame, Frame] = [windowed(part, window), windowed(rest, window)];
  const rows = weightedRows(parts[0], allRows(part.rowCount));
  const options = { rows, seed, marginRange: centralRange(margins) };
  return measurePart(samples, parts, gather(margins, rows), options).performance.cuts;
}
