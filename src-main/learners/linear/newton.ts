import { sum } from 'd3-array';
import type { Linear } from '../../contract/model/predictors.ts';
import type { CurvePoint, Report } from '../../contract/progress.ts';
import { type Loss, lossTerms, weightedSums } from '../../kernels/linear.ts';
import { type Columns, crossProducts } from '../../kernels/matrix.ts';
import { classWeights } from '../../frames/classes.ts';
import { linearMargins } from '../../models/predictors.ts';
import { dot } from '../../statistics/dot.ts';
import { batches } from '../../numerics/slices.ts';
import { WRONG_SIDE_LIMIT } from '../objectives/objective.ts';
import type { TrainingData } from '../training-set.ts';
import { ridgedSolver, type Solver } from './solve.ts';

const MAX_HESSIANS = 100;
/** With this many inputs, the Hessian costs about as much as the rest of a round. */
const INPUTS_A_ROUND = 50;
/** The corrections need about this many rounds to learn how several outputs are coupled. */
const COUPLED_ROUNDS = 10;
/** Below this gain in mean loss, another round is not worth its pass over the events. */
const TOLERANCE = 1e-7;
const MIN_STEP = 1e-4;

export interface Position {
  /** Each output's are in a run, with its intercept last. */
  parameters: number[];
  objective: number;
  descent: number[];
  /** There is one for each output. */
  hessians: Float32Array[];
}

export function linearOf(parameters: number[]): Linear {
  return {
    kind: 'linear',
    coefficients: parameters.slice(0, -1),
    intercept: parameters[parameters.length - 1],
  };
}

export const along = (start: readonly number[], direction: readonly number[], length: number): number[] =>
  start.map((value, index) => value + length * direction[index]);

function inverseBlock(inputs: Columns, hessians: Float32Array, penalty: number): Solver {
  const solverFor = (weights: Float32Array): Solver | null =>
    ridgedSolver(crossProducts(inputs, { weights }), penalty);
  // Negative weights can bend the loss the wrong way. Without their sign the step is shorter, but still downhill.
  return (
    solverFor(hessians) ??
    solverFor(hessians.map(Math.abs)) ??
    ((descent) => descent.map((value) => value / hessians.length))
  );
}

/** It leaves out what couples one output to another. */
export function inverseHessian(inputs: Columns, { hessians }: Position, penalty: number): Solver {
  const blocks = hessians.map((own) => inverseBlock(inputs, own, penalty));
  return (descent) => batches([...descent], inputs.length).flatMap((own, output) => blocks[output](own));
}

export const withOnes = (inputs: Columns): Columns => [...inputs, new Float32Array(inputs[0].length).fill(1)];

/** Takes a loss's gradient by each event's output to minus that by the output's parameters, with their penalty. */
export function descentOf(
  inputs: Columns,
  gradients: Float64Array,
  parameters: number[],
  penalty: number,
): number[] {
  return Array.from(
    weightedSums(inputs, gradients),
    (gradient, input) => -gradient - (input + 1 < inputs.length ? penalty * parameters[input] : 0),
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

interface Problem {
  /** The last is a column of ones. */
  inputs: Columns;
  penalty: number;
  /** The events' summed weight. */
  total: number;
  at(parameters: number[]): Position;
}

/** Newton's method. On a wide table, or with several outputs, the Hessian is nearly all of a round's cost, so one serves many. */
export function minimise(
  { inputs, penalty, total, at }: Problem,
  first: number[],
  report?: Report<CurvePoint>,
): number[] {
  const roundsAHessian =
    Math.ceil((inputs.length - 1) / INPUTS_A_ROUND) * (first.length > inputs.length ? COUPLED_ROUNDS : 1);
  let best = at(first);
  let solve: Solver | null = null;
  for (let round = 1; round <= MAX_HESSIANS * roundsAHessian; round++) {
    const start = best;
    solve ??= inverseHessian(inputs, start, penalty);
    const step = solve(start.descent);
    for (let length = 1; length > MIN_STEP && best === start; length /= 2) {
      const next = at(along(start.parameters, step, length));
      if (next.objective < start.objective) best = next;
    }
    report?.({ fraction: null, point: { round, trainLoss: best.objective / total, validationLoss: null } });
    if (Math.min(dot(step, start.descent), start.objective - best.objective) < TOLERANCE * total) break;
    solve = round % roundsAHessian === 0 ? null : corrected(solve, start, best);
  }
  return best.parameters;
}

/** Minimises the weighted sum of losses plus penalty/2 × the squared coefficients. */
export function fitLinear(
  loss: Loss,
  events: TrainingData,
  penalty: number,
  report?: Report<CurvePoint>,
): Linear {
  const size = events.inputs.length;
  const inputs = withOnes(events.inputs);
  const at = (parameters: number[]): Position => {
    const terms = lossTerms(
      loss,
      events,
      linearMargins(linearOf(parameters), events.inputs),
      WRONG_SIDE_LIMIT,
    );
    const objective = terms.total + (penalty / 2) * dot(parameters, parameters, size);
    const descent = descentOf(inputs, terms.gradients, parameters, penalty);
    return { parameters, objective, descent, hessians: [terms.hessians] };
  };
  const problem = { inputs, penalty, total: sum(classWeights(events)), at };
  return linearOf(minimise(problem, new Array<number>(size + 1).fill(0), report));
}
