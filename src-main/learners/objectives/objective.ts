import { deviation, mean } from 'd3-array';
import type { TargetKind } from '../../contract/target.ts';
import type { Frame } from '../../frames/frame.ts';
import { thinRows } from '../../frames/sampling.ts';
import type { FusedLoss } from '../../kernels/trees.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';

/** An event of negative weight gains without end from being wrong, so it stops pulling at this margin. */
export const WRONG_SIDE_LIMIT = 3;

/** An event's truth is the index of its class, or its value. */
export type Truths = Pick<Frame, 'target' | 'labels' | 'weights'>;

/** The loss reads `outputs`, and writes its first and second derivatives by each of them. */
type Point = Record<'outputs' | 'gradient' | 'hessian', Float64Array> & {
  /** The median size of the residuals, for an objective that is `robust`. */
  scale: number;
};

/** An objective is the loss that a learner minimises. */
export interface Objective {
  name: string;
  target: TargetKind;
  /** The kernels know this loss by name, and compute it faster. */
  fused?: FusedLoss;
  /** Its derivatives depend on how large the residuals are at present. */
  robust?: true;
  /** Each output is one of these quantiles. */
  quantiles?: number[];
  /** Gives the best constant outputs, and so their number. */
  start(events: Truths, rows: Rows): number[];
  /** Gives one event's weighted loss. The Hessian is diagonal, and is never negative even where the weight is. */
  loss(point: Point, truth: number, weight: number): number;
  /** Turns one event's outputs into its probabilities, or its value. */
  link(outputs: number[]): number[];
}

export function truthsOf({ target, labels }: Truths): Float32Array | Uint8Array {
  return target.kind === 'values' ? target.values : labels;
}

/** Learners work best on values of about unit size, so they count a regression's in its spread. */
export function unitOf({ target }: Truths, rows: Rows): number {
  return (target.kind === 'values' && deviation(rows, (row) => target.values[row])) || 1;
}

const SAMPLED_RESIDUALS = 1000;

/** Where most predictions are exact, the mean stands in for the median. */
function residualScale(truths: Float32Array | Uint8Array, rows: Rows, outputs: Float64Array): number {
  const sizes = Float64Array.from(thinRows(allRows(rows.length), SAMPLED_RESIDUALS), (event) =>
    Math.abs(outputs[event] - truths[rows[event]]),
  ).sort();
  return sizes[sizes.length >> 1] || mean(sizes) || Number.MIN_VALUE;
}

/** Gives the summed loss of `rows`, and its derivatives. Like `outputs`, they have a column for each output. */
export function derivatives(
  objective: Objective,
  events: Truths,
  rows: Rows,
  outputs: Float64Array[],
): { loss: number; gradients: Float32Array[]; hessians: Float32Array[] } {
  const [gradients, hessians] = [0, 1].map(() => outputs.map(() => new Float32Array(rows.length)));
  const [own, gradient, hessian] = [0, 1, 2].map(() => new Float64Array(outputs.length));
  const truths = truthsOf(events);
  const scale = objective.robust ? residualScale(truths, rows, outputs[outputs.length >> 1]) : 1;
  const point = { outputs: own, gradient, hessian, scale };
  let loss = 0;
  for (let event = 0; event < rows.length; event++) {
    for (let k = 0; k < own.length; k++) own[k] = outputs[k][event];
    loss += objective.loss(point, truths[rows[event]], events.weights[rows[event]]);
    for (let k = 0; k < own.length; k++) {
      gradients[k][event] = gradient[k];
      hessians[k][event] = hessian[k];
    }
  }
  return { loss, gradients, hessians };
}
