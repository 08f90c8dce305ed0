import { writeFileSync } from 'node:fs';
import { randomExponential, randomNormal } from 'd3-random';
import { memoryColumn, memoryFrame } from '../../src-main/frames/frame.ts';
import { randomStream } from '../../src-main/numerics/random.ts';

type Columns = Record<string, number[]>;

function collect(count: number, event: (row: number) => Record<string, number>): Columns {
  const columns: Columns = {};
  for (let row = 0; row < count; row++)
    for (const [name, value] of Object.entries(event(row))) (columns[name] ??= []).push(value);
  return columns;
}

export function writeCsv(path: string, columns: Columns): string {
  const values = Object.values(columns);
  const lines = values[0].map((_, row) => values.map((own) => Number(own[row].toPrecision(7))).join());
  writeFileSync(path, [Object.keys(columns).join(), ...lines].join('\n'));
  return path;
}

/** Six correlated variables. The distortion shifts, widens and bends them, by a Kolmogorov-Smirnov distance of up to 0.1. */
export function sixVariables(count: number, seed: number, distorted = false): Columns {
  const normal = randomNormal.source(randomStream(seed, 'six'))();
  const by = Number(distorted);
  return collect(count, () => {
    const z = [0, 1, 2, 3, 4, 5].map(() => normal());
    const [a, b, c] = [z[0] + 0.25 * by, z[1] * (1 + 0.1 * by), z[2] + 0.1 * by * z[0]];
    return {
      a,
      b: 0.6 * a + 0.8 * b,
      c: Math.exp(0.3 * b + 0.4 * c),
      d: 0.5 * c + z[3] - 0.2 * by,
      e: 0.4 * a - 0.4 * z[3] + z[4] + 0.1 * by * Math.tanh(z[1]),
      f: Math.abs(0.5 * z[4] + z[5] + 0.5),
    };
  });
}

/** The source is labelled 0, and the target 1. */
export function pooled(source, target) {
  const columns = Object.keys(source).map((name) =>
    memoryColumn(name, Float32Array.from(source[name].concat(target[name]))),
  );
  return memoryFrame(columns, {
    labels: new Uint8Array(source.a.length + target.a.length).fill(1, source.a.length),
  });
}

export const PEAK = { share: 0.2, mean: 5.28, width: 0.02, slope: -2, low: 5, high: 5.6 };

/** Candidates with a peak on a falling background. Only `drift` depends on the mass within a class. */
export function candidates(count: number, seed: number, share = PEAK.share): Columns {
  const random = randomStream(seed, 'candidates');
  const [normal, fall] = [randomNormal.source(random)(), randomExponential.source(random)(-PEAK.slope)];
  return collect(count, () => {
    const truth = Number(random() < share);
    const mass = truth ? PEAK.mean + PEAK.width * normal() : PEAK.low + (fall() % (PEAK.high - PEAK.low));
    const x = normal() + truth;
    return {
      mass,
      x,
      y: normal() * (truth ? 0.6 : 1) + 0.3 * x,
      z: normal() + (truth ? 0.5 * Math.abs(x) : 0),
      noise: normal(),
      drift: normal() + 4 * (mass - PEAK.mean),
      truth,
    };
  });
}
