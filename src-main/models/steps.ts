import { type Curve, STANDARD_LIMIT, type Step } from '../contract/model/steps.ts';
import type { Frame } from '../frames/frame.ts';
import { fillMissing, interpolate, standardise } from '../kernels/elementwise.ts';
import { gather } from '../kernels/gather.ts';
import { project } from '../kernels/matrix.ts';
import type { Rows } from '../numerics/rows.ts';

/** A copy of the values at `rows`, or of all of them. */
export function valuesAt(values: Float32Array, rows?: Rows): Float32Array {
  return rows ? gather(values, rows) : values.slice();
}

export function alongCurve(values: Float32Array, { x, y }: Curve): void {
  interpolate(values, Float64Array.from(x), Float64Array.from(y));
}

/** It may overwrite `inputs`, so that a chain of steps needs only one copy of the events. */
export function applyStep(inputs: Float32Array[], step: Step): Float32Array[] {
  switch (step.kind) {
    case 'impute': {
      const flags = step.flagged.map((input) =>
        inputs[input].map((value) => Number(!Number.isFinite(value))),
      );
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
export function preprocess(steps: Step[], frame: Frame, rows?: Rows): Float32Array[] {
  const features = frame.columns.map((column) => valuesAt(column.values(), rows));
  return steps.reduce(applyStep, features);
}
