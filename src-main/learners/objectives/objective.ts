import type { Frame } from '../../frames/frame.ts';
import type { Rows } from '../../numerics/rows.ts';

export type TargetKind = 'binary' | 'multiclass' | 'regression';

/** An event of negative weight gains without end from being wrong, so it stops pulling at this margin. */
export const WRONG_SIDE_LIMIT = 3;

/** An event's truth is the index of its class, or its value. */
export type Truths = Pick<Frame, 'target' | 'labels' | 'weights'>;

/** The loss reads `outputs`, and writes its first and second derivatives by each of them. */
type Point = Record<'outputs' | 'gradient' | 'hessian', Float64Array>;

/** An objective is the loss that a learner minimises. */
export interface Objective {
  name: string;
  target: TargetKind;
  /** The kernels know this loss by name, and compute it faster. */
  fused?: 'logistic' | 'exponential';
  /** Gives the best constant outputs, and so their number. */
  start(events: Truths, rows: Rows): number[];
  /** Gives one event's weighted loss. The Hessian is diagonal, and is never negative even where the weight is. */
  loss(point: Point, truth: number, weight: number): number;
  /** Turns one event's outputs into its probabilities, or its value. */
  link(outputs: number[]): number[];
}

export function targetKind({ target }: Pick<Frame, 'target'>): TargetKind {
  return target.kind === 'values' ? 'regression' : target.count > 2 ? 'multiclass' : 'binary';
}

export function truthsOf({ target, labels }: Truths): Float32Array | Uint8Array {
  return target.kind === 'values' ? target.values : labels;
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
  const [point, truths] = [{ outputs: own, gradient, hessian }, truthsOf(events)];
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
