import { type Curve, STANDARD_LIMIT, type Step } from '../contract/model/steps.ts';
import type { Frame } from '../frames/frame.ts';
import { fillMissing, interpolate, markFinite, standardise } from '../kernels/preprocessing.ts';
import { gather } from '../kernels/gather.ts';
import { project } from '../kernels/matrix.ts';
import { allRows } from '../numerics/rows.ts';

export function alongCurve(values: Float32Array, { x, y }: Curve): void {
  interpolate(values, Float64Array.from(x), Float64Array.from(y));
}

/** It may overwrite `inputs`, so that a chain of steps needs only one copy of the events. */
export function applyStep(inputs: Float32Array[], step: Step): Float32Array[] {
  switch (step.kind) {
    case 'impute': {
      const flags = step.flagged.map((input) => inputs[input].slice());
      for (const values of flags) markFinite(values, 0);
      inputs.forEach((values, input) => fillMissing(values, step.fill[input]));
      return [...inputs, ...flags];
    }
    case 'standardise':
      inputs.forEach((values, input) =>
        standardise(values, step.mean[input], step.factor[input], STANDARD_LIMIT),
      );
      return inputs;
    case 'gaussianise':
      inputs.forEach((values, input) => alongCurve(values, step.curves[input]));
      return inputs;
    case 'project':
      return project(step.matrix, inputs);
  }
}

/** New arrays, with the features of `rows`, or of every row, after the steps. */
export function preprocess(steps: Step[], frame: Frame, rows = allRows(frame.rowCount)): Float32Array[] {
  const features = frame.columns.map((column) => gather(column.values(), rows));
  return steps.reduce(applyStep, features);
}
