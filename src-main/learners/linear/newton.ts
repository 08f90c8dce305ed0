import { sum } from 'd3-array';
import type { Linear } from '../../contract/model/predictors.ts';
import type { CurvePoint, Report } from '../../contract/progress.ts';
import { type Loss, lossTerms, weightedSums } from '../../kernels/linear.ts';
import { type Columns, crossProducts } from '../../kernels/matrix.ts';
import { classWeights } from '../../frames/classes.ts';
import { linearMargins } from '../../models/predictors.ts';
import { dot } from '../../numerics/pca.ts';
import { WRONG_SIDE_LIMIT } from '../objectives/objective.ts';
import type { TrainingData } from '../training-set.ts';
import { ridgedSolver, type Solver } from './solve.ts';

const MAX_HESSIANS = 100;
/** With this many inputs, the Hessian costs about as much as the rest of a round. */
const INPUTS_A_ROUND = 50;
/** Below this gain in mean loss, another round is not worth its pass over the events. */
const TOLERANCE = 1e-7;
const MIN_STEP = 1e-4;

interface Position {
  /** The intercept is the last. */
  parameters: number[];
  objective: number;
  descent: number[];
  hessians: Float32Array;
}

function linearOf(parameters: number[]): Linear {
  return {
    kind: 'linear',
    coefficients: parameters.slice(0, -1),
    intercept: parameters[parameters.length - 1],
  };
}

const along = (start: readonly number[], direction: readonly number[], length: number): number[] =>
  start.map((value, index) => value + length * direction[index]);

function inverseHessian(inputs: Columns, hessians: Float32Array, penalty: number): Solver {
  const solverFor = (weights: Float32Array): Solver | null =>
    ridgedSolver(crossProducts(inputs, { weights }), penalty);
  // Negative weights can bend the loss the wrong way. Without their sign the step is shorter, but still downhill.
  return (
    solverFor(hessians) ??
    solverFor(hessians.map(Math.abs)) ??
    ((descent) => descent.map((value) => value / hessians.length))
  );
}

/** Corrects the inverse Hessian to fit the move between two positions (BFGS). */
function corrected(solve: Solver, from: Position, to: Position): Solver {
  const move = along(to.parameters, from.parameters, -1);
  const bend = along(from.descent, to.descent, -1);
  const product = dot(move, bend);
  if (!(product > 0)) return solve;
  return (descent) => {
    const share = dot(move, descent) / product;
    const step = solve(along(descent, bend, -share));
    return along(step, move, share - dot(bend, step) / product);
  };
}

/**
 * Minimises the weighted sum of losses plus penalty/2 × the squared coefficients, by Newton's method. On a wide table
 * the Hessian is nearly all of a round's cost, so one serves many rounds.
 */
export function fitLinear(
  loss: Loss,
  events: TrainingData,
  penalty: number,
  report?: Report<CurvePoint>,
): Linear {
  const total = sum(classWeights(events));
  const size = events.inputs.length;
  const inputs = [...events.inputs, new Float32Array(events.labels.length).fill(1)];
  const at = (parameters: number[]): Position => {
    const terms = lossTerms(
      loss,
      events,
      linearMargins(linearOf(parameters), events.inputs),
      WRONG_SIDE_LIMIT,
    );
    const descent = Array.from(
      weightedSums(inputs, terms.gradients),
      (gradient, input) => -gradient - (input < size ? penalty * parameters[input] : 0),
    );
    const objective = terms.total + (penalty / 2) * dot(parameters, parameters, size);
    return { parameters, objective, descent, hessians: terms.hessians };
  };

  const roundsAHessian = Math.ceil(size / INPUTS_A_ROUND);
  let best = at(new Array<number>(size + 1).fill(0));
  let solve: Solver | null = null;
  for (let round = 1; round <= MAX_HESSIANS * roundsAHessian; round++) {
    const start = best;
    solve ??= inverseHessian(inputs, start.hessians, penalty);
    const step = solve(start.descent);
    for (let length = 1; length > MIN_STEP && best === start; length /= 2) {
      const next = at(along(start.parameters, step, length));
      if (next.objective < start.objective) best = next;
    }
    report?.({ fraction: null, point: { round, trainLoss: best.objective / total, validationLoss: null } });
    if (Math.min(dot(step, start.descent), start.objective - best.objective) < TOLERANCE * total) break;
    solve = round % roundsAHessian === 0 ? null : corrected(solve, start, best);
  }
  return linearOf(best.parameters);
}
