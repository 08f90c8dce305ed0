import { InputError } from '../contract/errors.ts';
import type { Frame } from '../frames/frame.ts';
import { filterRows, type Rows } from '../numerics/rows.ts';
import type { TrainingSet } from './learner.ts';

const CLASS_NAMES = ['background', 'signal'];

export function balancedSet(frame: Frame, given: Rows): TrainingSet {
  const { labels } = frame;
  const rows = filterRows(given, (row) => frame.weights[row] !== 0);
  const net = [0, 0];
  const absolute = [0, 0];
  for (const row of rows) {
    net[labels[row]] += frame.weights[row];
    absolute[labels[row]] += Math.abs(frame.weights[row]);
  }
  for (const [label, name] of CLASS_NAMES.entries()) {
    if (absolute[label] === 0) throw new InputError(`There are no ${name} events with a weight to train on.`);
    if (!(net[label] > 0)) {
      throw new InputError(`The ${name} training events' weights add up to ${net[label]}. Check the weight.`);
    }
  }
  const scale = rows.length / (absolute[0] / net[0] + absolute[1] / net[1]);
  const weights = new Float64Array(frame.rowCount);
  for (const row of rows) weights[row] = (frame.weights[row] / net[labels[row]]) * scale;
  return { frame, rows, weights };
}
