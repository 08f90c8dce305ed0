// How much background lies under a window, from its sidebands.
import { least, range, sum } from 'd3-array';
import type { Interval, MassWindow } from '../../contract/mass-window.ts';

/** The density may fall by this many times its value at the mean, over the width of all the sidebands. */
const MAX_FALL = 40;
const BISECTIONS = 30;
const PANELS = 30;
/** Fewer effective events say too little about the shape. */
const MIN_EVENTS = 20;

type Density = (mass: number) => number;

/** Over the events in the sidebands. The moments are the weighted sums of the mass and of its square. */
export type SidebandSums = Record<'weight' | 'weightSquared' | 'moment' | 'secondMoment', number>;

export const emptySidebandSums = (): SidebandSums => ({
  weight: 0,
  weightSquared: 0,
  moment: 0,
  secondMoment: 0,
});

export function addSidebandEvent(sums: SidebandSums, mass: number, weight: number): void {
  sums.weight += weight;
  sums.weightSquared += weight ** 2;
  sums.moment += weight * mass;
  sums.secondMoment += weight * mass ** 2;
}

/** Those of two-point Gauss-Legendre quadrature, from 0 to 1. */
const NODES = range(PANELS).flatMap((panel) =>
  [-1, 1].map((side) => (panel + 0.5 + side / Math.sqrt(12)) / PANELS),
);

const area = (intervals: Interval[], density: Density): number =>
  sum(intervals, ([low, high]) => (high - low) * sum(NODES, (at) => density(low + at * (high - low)))) /
  NODES.length;

const meanOf = (intervals: Interval[], density: Density, value = (mass: number): number => mass): number =>
  area(intervals, (mass) => value(mass) * density(mass)) / area(intervals, density);

/** Of the exponential and the straight line that have the events' mean, the one that is nearer to their spread. */
function shapeOf({ window, sidebands }: MassWindow, sums: SidebandSums): Density {
  if (!(sums.weight > Math.sqrt(MIN_EVENTS * sums.weightSquared))) return () => 1;
  const span = Math.max(...sidebands.flat()) - Math.min(...sidebands.flat());
  const mean = sums.moment / sums.weight;
  const variance = sums.secondMoment / sums.weight - mean ** 2;
  const shapes = [Math.exp, (rise: number): number => Math.max(1 + rise, 0)].map((curve): Density => {
    let fall = 0;
    const density: Density = (mass) => curve((fall * (mean - mass)) / span);
    for (let round = 1; round <= BISECTIONS; round++)
      fall += (meanOf(sidebands, density) > mean ? MAX_FALL : -MAX_FALL) / 2 ** round;
    return density;
  });
  const possible = shapes.filter((density) =>
    [window, ...sidebands].every((own) => area([own], density) > 0),
  );
  const misfit = (density: Density): number =>
    Math.abs(meanOf(sidebands, density, (mass) => (mass - mean) ** 2) - variance);
  return least(possible, misfit) ?? shapes[0];
}

/**
 * Gives the background in the window for each event of each sideband. With sidebands on both sides, the factors are
 * also right for the shape times any straight line, as after a cut that tilts it.
 */
export function transferFactors(marked: MassWindow, sums: SidebandSums): number[] {
  const { window, sidebands } = marked;
  const shape = shapeOf(marked, sums);
  const distanceOf = (side: Interval[]): number => Math.abs(meanOf(side, shape) - meanOf([window], shape));
  const isAbove = ([low]: Interval): boolean => low > window[0];
  return sidebands.map((sideband) => {
    const own = sidebands.filter((other) => isAbove(other) === isAbove(sideband));
    const opposite = sidebands.filter((other) => !own.includes(other));
    const share = opposite.length > 0 ? distanceOf(opposite) / (distanceOf(own) + distanceOf(opposite)) : 1;
    return (share * area([window], shape)) / area(own, shape);
  });
}
