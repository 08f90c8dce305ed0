// These toys have targets other than two classes, and known best answers.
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
