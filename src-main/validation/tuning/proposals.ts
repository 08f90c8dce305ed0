import { deviation, greatest, mean, median, range, shuffler } from 'd3-array';
import { randomNormal } from 'd3-random';
import { normalCdf } from '../../numerics/tails.ts';
import { type Random, randomStream } from '../../numerics/random.ts';
import { fitSurrogate } from './gaussian-process.ts';

export interface Observation {
  point: number[];
  score: number;
}

/** Points of the unit cube, most promising first, of which the search takes the first that it has not tried. Those `pending` have no score yet. */
export type Proposer = (
  observed: Observation[],
  axes: number,
  seed: number,
  pending?: number[][],
) => number[][];

const CANDIDATES = 400;
/** The surrogate's cost is cubic in these. */
const MAX_OBSERVATIONS = 80;

const anywhere = (axes: number, random: Random): number[][] =>
  range(CANDIDATES).map(() => range(axes).map(random));

export const proposeAtRandom: Proposer = (observed, axes, seed, pending = []) =>
  anywhere(axes, randomStream(seed, 'trial', observed.length + pending.length));

/** A Bayesian search tries so many points before it looks at their scores. */
export const openingCount = (axes: number): number => Math.min(axes + 3, 7);

/** The centre, then a Latin hypercube, which covers every axis evenly. */
function openingPoints(axes: number, seed: number): number[][] {
  const count = openingCount(axes) - 1;
  const shuffle = shuffler(randomStream(seed, 'opening'));
  const orders = range(axes).map(() => shuffle(range(count)));
  return [
    orders.map(() => 0.5),
    ...range(count).map((index) => orders.map((order) => (order[index] + 0.5) / count)),
  ];
}

/** Compresses the scores far below the best, so that a few failures do not flatten the region that matters. */
function standardise(scores: number[]): number[] {
  const best = Math.max(...scores);
  const typicalGap = median(scores, (score) => best - score) || 1;
  const compressed = scores.map((score) => -Math.log1p((2 * (best - score)) / typicalGap));
  const [centre = 0, spread] = [mean(compressed), deviation(compressed)];
  return compressed.map((value) => (value - centre) / (spread || 1));
}

/** By expected improvement under a Gaussian process (Jones, Schonlau and Welch, 1998). */
export const proposeByImprovement: Proposer = (observed, axes, seed, pending = []) => {
  const place = observed.length + pending.length;
  const random = randomStream(seed, 'trial', place);
  if (place < openingCount(axes)) return [openingPoints(axes, seed)[place], ...anywhere(axes, random)];

  const kept = observed.toSorted((a, b) => b.score - a.score).slice(0, MAX_OBSERVATIONS);
  const known = kept.map(({ point }) => point);
  const surrogate = fitSurrogate(known, standardise(kept.map(({ score }) => score)), pending);
  const points = [...known, ...pending];
  // Scores are noisy, so the mark to beat is the best smoothed one.
  const incumbent = greatest(points, (point) => surrogate(point).mean) ?? points[0];
  const mark = surrogate(incumbent).mean;
  const step = randomNormal.source(random)(0, 0.12);
  const nearby = range(CANDIDATES).map(() =>
    incumbent.map((position) => Math.min(Math.max(position + step(), 0), 1)),
  );
  return [...anywhere(axes, random), ...nearby]
    .map((point) => {
      const { mean: expected, sd } = surrogate(point);
      const z = (expected - mark) / sd;
      return {
        point,
        improvement: sd * (z * normalCdf(z) + Math.exp(-(z * z) / 2) / Math.sqrt(2 * Math.PI)),
      };
    })
    .sort((a, b) => b.improvement - a.improvement)
    .map(({ point }) => point);
};
