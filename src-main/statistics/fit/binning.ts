// The bins of a fit. Each is a range of positions among the `FIT_SCORES`, and `ends` lists where they meet.
import { mean, minIndex, pairs, sum } from 'd3-array';
import type { CutTable, SampleSums } from '../../contract/performance.ts';
import type { Passing } from '../../contract/runs/fit.ts';
import { cutIndex, totalOf } from '../cuts.ts';
import { marginOf, ROUND_SCORES } from '../scores.ts';
import { sampleVariance } from '../yields.ts';
import { isWellSimulated } from './likelihood.ts';

/** Where an edge may be. No event passes the first, and all pass the last. */
export const FIT_SCORES = [1, ...ROUND_SCORES, 0];
const LAST = FIT_SCORES.length - 1;

/** An automatic bin ends once it holds this share of the signal, or of the background. */
const SIGNAL_SHARE = 1 / 8;
const BACKGROUND_SHARE = 1 / 4;
/** In the tail, where purity changes fastest, a smaller share ends it once the background has grown by this factor. */
const TAIL_SHARE = 1 / 50;
const TAIL_GROWTH = 4;

/** The position of the inner edge that is nearest to a score. */
export function nearestEdge(score: number): number {
  const margin = marginOf(Math.min(Math.max(score, totalOf(ROUND_SCORES)), ROUND_SCORES[0]));
  return 1 + minIndex(ROUND_SCORES, (round) => Math.abs(marginOf(round) - margin));
}

/** Gives a table's samples on the `FIT_SCORES`, with the errors that `size` times as many events would have. */
export function passingIn(table: CutTable, size = 1): (sample: SampleSums) => Passing {
  const places = [...ROUND_SCORES.map((score) => cutIndex(table, score)), table.margins.length - 1];
  const picked = (sums: number[], factor: number): number[] => [0, ...places.map((at) => sums[at] * factor)];
  return ({ rows, weight, weightSquared, scale }) => ({
    weight: picked(weight, scale),
    weightSquared: picked(weightSquared, scale ** 2 / size),
    leastVariance: sampleVariance(0, totalOf(weightSquared), totalOf(rows)) * (scale / size) ** 2,
  });
}

export const yieldIn = (parts: Passing[], from: number, to: number): number =>
  sum(parts, ({ weight }) => weight[to] - weight[from]);

export const varianceIn = (parts: Passing[], from: number, to: number): number =>
  sum(parts, ({ weightSquared: squares, leastVariance }) =>
    Math.max(squares[to] - squares[from], leastVariance),
  );

/** A value for each bin, from the lowest score up. */
export const byBin = <T>(ends: number[], valueIn: (from: number, to: number) => T): T[] =>
  pairs(ends, valueIn).reverse();

/** From the highest score down, a bin ends where that is `wanted` and its background is well simulated. */
function sweep(backgrounds: Passing[], wanted: (from: number, to: number) => boolean): number[] {
  const isFilled = (from: number, to: number): boolean =>
    isWellSimulated(yieldIn(backgrounds, from, to), varianceIn(backgrounds, from, to));
  const ends = [0];
  for (let to = 1; to < LAST; to++)
    if (wanted(totalOf(ends), to) && isFilled(totalOf(ends), to)) ends.push(to);
  while (ends.length > 1 && !isFilled(totalOf(ends), LAST)) ends.pop();
  return [...ends, LAST];
}

/**
 * It goes by shares and never looks at a significance, as the edges that maximise one would seek out the places where
 * the simulated background happens to be low.
 */
export function automaticEnds(hypotheses: Passing[][], backgrounds: Passing[]): number[] {
  const signals = hypotheses.filter((parts) => yieldIn(parts, 0, LAST) > 0);
  const shareIn = (parts: Passing[], from: number, to: number): number =>
    yieldIn(parts, from, to) / yieldIn(parts, 0, LAST);
  return sweep(backgrounds, (from, to) => {
    const signal = mean(signals, (parts) => shareIn(parts, from, to)) ?? 0;
    const hasGrown = yieldIn(backgrounds, 0, to) >= TAIL_GROWTH * yieldIn(backgrounds, 0, from);
    return (
      signal >= (hasGrown ? TAIL_SHARE : SIGNAL_SHARE) || shareIn(backgrounds, from, to) >= BACKGROUND_SHARE
    );
  });
}

/** Lowers each edge until the bin above it is well simulated. Edges that meet become one. */
export const filledEnds = (ends: number[], backgrounds: Passing[]): number[] =>
  sweep(backgrounds, (from, to) => ends.some((end) => end > from && end <= to));
