// A mass spectrum in bins so fine that a fit to them is as good as one to the events.
import { cumsum } from 'd3-array';
import type { Interval } from '../../contract/mass-window.ts';

export const CELLS = 4096;
/** The share of a Gaussian beyond 1.5 σ on one side. */
const TAIL = 0.067;

export interface Spectrum {
  range: Interval;
  weight: Float64Array;
  weightSquared: Float64Array;
}

export function emptySpectrum(range: Interval): Spectrum {
  return { range, weight: new Float64Array(CELLS), weightSquared: new Float64Array(CELLS) };
}

/** Shapes are written in a mass's position, which runs from 0 to 1 over the range. */
export const positionIn = ([low, high]: Interval, mass: number): number => (mass - low) / (high - low);
export const massAt = ([low, high]: Interval, position: number): number => low + position * (high - low);
export const centreOf = (cell: number): number => (cell + 0.5) / CELLS;

export function addEvent({ range, weight, weightSquared }: Spectrum, mass: number, own: number): void {
  const cell = Math.min(Math.max(Math.floor(positionIn(range, mass) * CELLS), 0), CELLS - 1);
  weight[cell] += own;
  weightSquared[cell] += own * own;
}

/** The stretch that stands out most from the two beside it: its centre and about 1.5 σ, in positions, and its excess. */
export function findPeak({
  weight,
  weightSquared,
}: Spectrum): Record<'centre' | 'halfWidth' | 'excess', number> {
  const [sums, squares] = [weight, weightSquared].map((cells) => cumsum([0, ...cells]));
  let best = { significance: -Infinity, cell: CELLS / 2, half: CELLS / 8, excess: 0 };
  for (let half = 2; half <= CELLS / 4; half = Math.ceil(half * 1.25)) {
    for (let cell = 2 * half; cell <= CELLS - 2 * half; cell += Math.ceil(half / 4)) {
      const within = (running: Float64Array, reach: number): number =>
        running[cell + reach] - running[cell - reach];
      const excess = 2 * within(sums, half) - within(sums, 2 * half);
      const significance = excess / Math.sqrt(within(squares, 2 * half));
      if (significance > best.significance) best = { significance, cell, half, excess };
    }
  }
  // A strong peak stands out most in a stretch that is much wider than itself.
  const { cell, half, excess } = best;
  const start = cell - half;
  const level = (sums[cell + half] - sums[start] - excess) / (2 * half);
  const [low, high] = [TAIL, 1 - TAIL].map((share) => {
    let end = start;
    while (end < cell + half && sums[end] - sums[start] - level * (end - start) < share * excess) end++;
    return end;
  });
  return { centre: (low + high) / 2 / CELLS, halfWidth: Math.max(high - low, 2) / 2 / CELLS, excess };
}
