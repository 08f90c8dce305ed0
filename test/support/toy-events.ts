import { writeFileSync } from 'node:fs';
import { randomNormal } from 'd3-random';
import { randomStream } from '../../src-main/numerics/random.ts';

/** Writes a CSV file whose rows come from `row({ index, normal, uniform })`, and returns its path. */
export function writeEvents(path, count, row, seed = 1) {
  const uniform = randomStream(seed, 'events');
  const normal = randomNormal.source(uniform)();
  const rows = Array.from({ length: count }, (_, index) => row({ index, normal, uniform }));
  writeFileSync(path, [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n'));
  return path;
}

/** Two useful features and one of noise. The best possible AUC is 0.84. */
export function twoGaussians({ normal, uniform }) {
  const label = Number(uniform() < 0.5);
  return { a: normal() + label, b: normal() - label, noise: normal(), label };
}
