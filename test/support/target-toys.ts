// These toys have targets other than two classes, and known best answers.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvFormat, range } from 'd3';
import { randomNormal } from 'd3-random';
import { designOf } from '../../src-main/contract/design.ts';
import { memoryColumn, memoryFrame } from '../../src-main/frames/frame.ts';
import { fitDesign } from '../../src-main/learners/fit.ts';
import { randomStream } from '../../src-main/numerics/random.ts';
import { allRows } from '../../src-main/numerics/rows.ts';

export const CENTRES = [
  [0, 0],
  [2, 0],
  [0, 2],
];
export const NOISE = 0.5;

const normalOf = (seed) => randomNormal.source(randomStream(seed, 'target toy'))();

/** Each class is a unit Gaussian about its centre. */
export function threeClasses(events, seed = 1) {
  const normal = normalOf(seed);
  const labels = new Uint8Array(events).map((_, row) => row % 3);
  const columns = [0, 1].map((axis) =>
    memoryColumn(
      `x${axis}`,
      Float32Array.from(labels, (label) => CENTRES[label][axis] + normal()),
    ),
  );
  return memoryFrame(columns, { labels, target: { kind: 'classes', count: 3 } });
}

/** The value is a smooth function of two features, far from 0, plus Gaussian noise. */
export function noisyValues(events, seed = 1) {
  const normal = normalOf(seed);
  const [x, y] = [0, 1].map(() => new Float32Array(events).map(() => normal()));
  const values = x.map((_, row) => 100 + 2 * Math.sin(x[row]) + Math.abs(y[row]) + NOISE * normal());
  return memoryFrame([memoryColumn('x', x), memoryColumn('y', y)], { target: { kind: 'values', values } });
}

export function fitTarget(learner, frame, settings = {}, context = {}) {
  const rows = allRows(frame.rowCount);
  return fitDesign(designOf({ learner, settings }), frame, rows, { seed: 1, report() {}, ...context })
    .classifier;
}

function writeRows(folder, name, rows) {
  const path = join(folder, name);
  writeFileSync(path, csvFormat(rows));
  return path;
}

export const FLAVOURS = ['b', 'c', 'light'];

/** The three Gaussians as a table. A tenth of the weights are negative, and light has three times the yield of c. */
export function writeFlavours(
  folder,
  { name = 'jets.csv', rows = 4500, seed = 1, change = (row) => row } = {},
) {
  const normal = normalOf(seed);
  const events = range(rows).map((row) => {
    const [x, y] = CENTRES[row % 3].map((centre) => centre + normal());
    const weight = (row % 3 === 2 ? 3 : 1) * (normal() > 1.28 ? -1 : 1);
    return change({ x, y, noise: normal(), weight, flavour: FLAVOURS[row % 3] }, row);
  });
  return writeRows(folder, name, events);
}

/** The true energy is the measured one times a factor that falls with |eta|, smeared by 5%. */
export function writeEnergies(
  folder,
  { name = 'showers.csv', rows = 4000, seed = 1, change = (row) => row } = {},
) {
  const normal = normalOf(seed);
  const events = range(rows).map((row) => {
    const [measured, eta] = [50 * Math.exp(normal() / 2), normal()];
    const energy = measured * (1.3 - 0.15 * Math.abs(eta)) * (1 + 0.05 * normal());
    return change({ measured, eta, noise: normal(), energy }, row);
  });
  return writeRows(folder, name, events);
}
