// The shapes of a peak and of the background under it, along a mass's position in its range.
import type { Splot } from '../../contract/from-data.ts';
import { CELLS, centreOf } from './spectrum.ts';

/** The Crystal Ball's tail is on the low side. Without one it is a Gaussian. */
export type Peak = [mean: number, sigma: number, alpha?: number, power?: number];

/** Beyond this many σ a Gaussian adds nothing to a double. */
const REACH = 12;

export function peakAt(position: number, mean: number, sigma: number, alpha = Infinity, power = 1): number {
  const z = (position - mean) / sigma;
  if (z > -alpha) return Math.abs(z) > REACH ? 0 : Math.exp((-z * z) / 2);
  return Math.exp((-alpha * alpha) / 2 - power * Math.log1p((-alpha * (z + alpha)) / power));
}

/** The line's slope goes through tanh, so that it is nowhere negative. */
export const continuumAt = (position: number, continuum: Splot['continuum'], slope: number): number =>
  continuum === 'linear' ? 1 + Math.tanh(slope) * (2 * position - 1) : Math.exp(slope * (position - 0.5));

/** A shape's share of its events in each cell, and the area by which it was divided. */
export interface Cells {
  shares: Float64Array;
  area: number;
}

function normalised(shares: Float64Array): Cells {
  let area = 0;
  for (let cell = 0; cell < CELLS; cell++) area += shares[cell];
  for (let cell = 0; cell < CELLS; cell++) shares[cell] /= area;
  return { shares, area };
}

export function peakCells([mean, sigma, alpha, power]: Peak): Cells {
  const cells = new Float64Array(CELLS);
  for (let cell = 0; cell < CELLS; cell++) cells[cell] = peakAt(centreOf(cell), mean, sigma, alpha, power);
  return normalised(cells);
}

export function continuumCells(continuum: Splot['continuum'], slope: number): Cells {
  const cells = new Float64Array(CELLS);
  for (let cell = 0; cell < CELLS; cell++) cells[cell] = continuumAt(centreOf(cell), continuum, slope);
  return normalised(cells);
}
