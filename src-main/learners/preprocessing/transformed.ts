import { inputNames, type Step } from '../../contract/model/steps.ts';
import { memoryColumn, memoryFrame } from '../../frames/frame.ts';
import { gather } from '../../kernels/gather.ts';
import { preprocess } from '../../models/steps.ts';
import { allRows } from '../../numerics/rows.ts';
import type { TrainingSet } from '../learner.ts';

/** The same events after the steps, in a frame of their own. */
export function transformed(training: TrainingSet, steps: Step[]): TrainingSet {
  if (steps.length === 0) return training;
  const { frame, rows } = training;
  const names = inputNames(
    steps,
    frame.columns.map(({ name }) => name),
  );
  const columns = preprocess(steps, frame, rows).map((values, input) => memoryColumn(names[input], values));
  const own = memoryFrame(columns, {
    labels: gather(frame.labels, rows),
    weights: gather(frame.weights, rows),
    samples: gather(frame.samples, rows),
    keys: gather(frame.keys, rows),
  });
  return { frame: own, rows: allRows(rows.length), weights: gather(training.weights, rows) };
}
