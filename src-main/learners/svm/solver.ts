// The dual problem is solved a few hundred events at a time (Joachims, 1999), so that no kernel matrix is ever kept.
import type { Kernel } from '../../contract/model/predictors.ts';
import type { Report } from '../../contract/progress.ts';
import { argsort } from '../../kernels/sort.ts';
import { addGaussians, solveWorkingSet } from '../../kernels/predictors.ts';
import { byRow, gather } from '../../kernels/gather.ts';
import { pack } from '../../models/predictors.ts';
import { allRows, filterRows } from '../../numerics/rows.ts';
import type { TrainingData } from '../training-set.ts';

/** Each round brings in this many events from each end of the residuals, beside those of the round before. */
const NEWCOMERS = 64;
/** The tolerance applies to a decision value, whose margin is 1. */
const TOLERANCE = 0.01;
const MAX_ROUNDS = 5000;

/** `native/kernels/svm.h` defines these terms. */
interface Dual {
  bounds: Float64Array;
  coefficients: Float64Array;
  residuals: Float64Array;
}

/** Finds the largest residuals whose coefficients can rise, and the smallest whose can fall. At the optimum they meet. */
function violators({ bounds, coefficients, residuals }: Dual): { rising: number[]; falling: number[] } {
  const order = argsort(new Float32Array(residuals));
  const [rising, falling]: number[][] = [[], []];
  for (let rank = 0; rank < order.length && rising.length + falling.length < 2 * NEWCOMERS; rank++) {
    const [low, high] = [order[rank], order[order.length - 1 - rank]];
    if (rising.length < NEWCOMERS && coefficients[high] < Math.max(bounds[high], 0)) rising.push(high);
    if (falling.length < NEWCOMERS && coefficients[low] > Math.min(bounds[low], 0)) falling.push(low);
  }
  return { rising, falling };
}

/** Optimises the chosen events' coefficients, and brings every residual up to date. */
function improve(
  dual: Dual,
  { inputs }: TrainingData,
  chosen: Uint32Array,
  gamma: number,
  tolerance: number,
): void {
  const coefficients = gather(dual.coefficients, chosen);
  const set = {
    points: byRow(inputs, chosen),
    events: inputs.map((values) => gather(values, chosen)),
    bounds: gather(dual.bounds, chosen),
    residuals: gather(dual.residuals, chosen),
    coefficients,
  };
  solveWorkingSet(set, gamma, tolerance);
  const falls = new Float32Array(chosen.length).map(
    (_, at) => dual.coefficients[chosen[at]] - coefficients[at],
  );
  const moved = filterRows(chosen, (_, at) => falls[at] !== 0);
  addGaussians(
    byRow(inputs, moved),
    falls.filter((fall) => fall !== 0),
    gamma,
    inputs,
    dual.residuals,
  );
  chosen.forEach((event, at) => (dual.coefficients[event] = coefficients[at]));
}

/** An event's coefficient is bounded by `c` times its weight. */
export function solveDual(
  events: TrainingData,
  c: number,
  gamma: number,
  report: Report,
): { predictor: Kernel; converged: boolean } {
  const residuals = new Float64Array(events.labels).map((label) => 2 * label - 1);
  const bounds = residuals.map((side, event) => side * c * events.weights[event]);
  const dual = { bounds, residuals, coefficients: new Float64Array(bounds.length) };

  let [intercept, gap, fraction] = [0, Infinity, 0];
  let previous: number[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { rising, falling } = violators(dual);
    const [top, bottom] = [residuals[rising[0]], residuals[falling[0]]];
    [intercept, gap] = [(top + bottom) / 2, top - bottom];
    if (gap < TOLERANCE) break;
    const chosen = Uint32Array.from(new Set([...rising, ...falling, ...previous]));
    improve(dual, events, chosen, gamma, Math.max(gap / 10, TOLERANCE / 2));
    previous = [...rising, ...falling];
    fraction = Math.max(fraction, Math.log(2 / gap) / Math.log(2 / TOLERANCE));
    report({ fraction });
  }

  const support = filterRows(allRows(bounds.length), (event) => dual.coefficients[event] !== 0);
  const points = pack(byRow(events.inputs, support));
  const coefficients = pack(new Float32Array(gather(dual.coefficients, support)));
  return {
    predictor: { kind: 'kernel', gamma, intercept, points, coefficients },
    converged: gap < TOLERANCE,
  };
}
