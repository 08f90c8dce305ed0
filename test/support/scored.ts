import { randomNormal } from 'd3-random';
import { project } from '../../src-main/metrics/discriminant.ts';
import { outputs } from '../../src-main/models/score.ts';
import { randomStream } from '../../src-main/numerics/random.ts';

/** Scored events from `[margin, label, weight?, sample?]` rows, each its own event. */
export function scored(rows) {
  return {
    margins: Float64Array.from(rows, (row) => row[0]),
    labels: Uint8Array.from(rows, (row) => row[1]),
    weights: Float64Array.from(rows, (row) => row[2] ?? 1),
    samples: Uint16Array.from(rows, (row) => row[3] ?? 0),
    keys: Uint32Array.from(rows, (_, index) => index),
  };
}

export const scoreRows = (classifier, frame, rows) => project(outputs(classifier, frame, rows), frame, rows);

/** Unit Gaussians `gap` apart, with lognormal weights of width `spread`. */
export function gaussianScores(count, seed, { gap = 1, spread = 0 } = {}) {
  const normal = randomNormal.source(randomStream(seed, 'scores'))();
  const row = (_, index) => [normal() + gap * ((index % 2) - 0.5), index % 2, Math.exp(spread * normal())];
  return scored(Array.from({ length: count }, row));
}
