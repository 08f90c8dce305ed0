// The weight of each sample's part of each process, along the score.
import { bisector } from 'd3-array';
import type { Frame } from '../frames/frame.ts';
import { stratumOf } from '../kernels/strata.ts';
import { FIT_SCORES } from '../statistics/fit/binning.ts';
import { marginOf } from '../statistics/scores.ts';
import type { NetAndAbsolute } from './cut-table.ts';

const CUTS = FIT_SCORES.map(marginOf);
const descending = bisector((cut: number, margin: number) => margin - cut);

/** The position of the first of the `FIT_SCORES` that each event passes. */
export const cellsOf = (margins: Float64Array): Uint16Array =>
  new Uint16Array(margins.length).map((_, row) => descending.left(CUTS, margins[row], 1, CUTS.length - 1));

/** One class of one sample's part of a process. */
export interface Tally {
  sample: number;
  signal: boolean;
  process: string;
  whole: NetAndAbsolute;
  /** Of the events that have cells. */
  counted: NetAndAbsolute & { rows: number };
  /** By cell. */
  weight: Float64Array;
  weightSquared: Float64Array;
}

export interface TalliedEvents {
  frame: Frame;
  /** Without them the events add only to the whole. */
  cells?: Uint16Array;
}

/** They are in the order of the samples. */
export function tallies(sets: TalliedEvents[]): Tally[] {
  const found = new Map<number, Tally>();
  for (const { frame, cells } of sets) {
    const { labels, samples, weights } = frame;
    const { names, indices } = frame.processes();
    for (let row = 0; row < frame.rowCount; row++) {
      const weight = weights[row];
      if (weight === 0) continue;
      const signal = labels[row] === 1;
      const key = stratumOf(frame, samples[row], labels[row]) * names.length + indices[row];
      let tally = found.get(key);
      if (!tally) {
        tally = {
          sample: samples[row],
          signal,
          process: names[indices[row]],
          whole: { weight: 0, absolute: 0 },
          counted: { rows: 0, weight: 0, absolute: 0 },
          weight: new Float64Array(CUTS.length),
          weightSquared: new Float64Array(CUTS.length),
        };
        found.set(key, tally);
      }
      tally.whole.weight += weight;
      tally.whole.absolute += Math.abs(weight);
      if (!cells) continue;
      tally.counted.rows++;
      tally.counted.weight += weight;
      tally.counted.absolute += Math.abs(weight);
      tally.weight[cells[row]] += weight;
      tally.weightSquared[cells[row]] += weight * weight;
    }
  }
  return [...found].sort(([a], [b]) => a - b).map(([, tally]) => tally);
}
