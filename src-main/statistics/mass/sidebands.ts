// How much background lies under a window, from an exponential through its sidebands.
import { sum } from 'd3-array';
import type { Interval, MassWindow } from '../../contract/mass-window.ts';

/** The logarithm of the density may change by this much from one end of the sidebands to the other. */
const MAX_FALL = 40;
const BISECTIONS = 60;
const STEP = 1e-4;

/**
 * Gives the background in the window for each event in the sidebands, whose weighted mean mass is `mean`. The slope
 * that has that mean is the most likely one.
 */
export function transferFactor({ window, sidebands }: MassWindow, mean: number): number {
  const span = Math.max(...sidebands.flat()) - Math.min(...sidebands.flat());
  const area = (intervals: Interval[], fall: number): number =>
    sum(intervals, ([low, high]) => {
      const [start, width] = [(low - mean) / span, (high - low) / span];
      return fall === 0 ? width : (Math.exp(-fall * start) * -Math.expm1(-fall * width)) / fall;
    });
  // About the mean, the area is convex in the slope and least at the one that is sought.
  let [low, high] = [-MAX_FALL, MAX_FALL];
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (low + high) / 2;
    if (area(sidebands, middle + STEP) < area(sidebands, middle - STEP)) low = middle;
    else high = middle;
  }
  return area([window], low) / area(sidebands, low);
}
