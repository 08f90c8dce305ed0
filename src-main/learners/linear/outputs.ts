// Linear models of several classes, or of a value.
import { sum } from 'd3-array';
import type { Linear, Network } from '../../contract/model/predictors.ts';
import { classWeights } from '../../frames/classes.ts';
import { linearMargins, pack } from '../../models/predictors.ts';
import { dot } from '../../statistics/dot.ts';
import { batches } from '../../numerics/slices.ts';
import type { FitContext, TrainingSet } from '../learner.ts';
import { derivatives, type Objective, truthsOf, unitOf } from '../objectives/objective.ts';
import { quantileShifts } from '../objectives/robust.ts';
import { eventsOf } from '../training-set.ts';
import { along, descentOf, inverseHessian, linearOf, minimise, type Position, withOnes } from './newton.ts';

const MAX_REWEIGHTINGS = 200;
/** A step that moves the predictions by less than this share of the target's spread is the last. */
const SETTLED = 1e-5;

/** Several outputs are a network with no hidden layer. */
export function sideBySide(outputs: Linear[]): Linear | Network {
  if (outputs.length === 1) return outputs[0];
  const weights = outputs[0].coefficients.flatMap((_, input) =>
    outputs.map(({ coefficients }) => coefficients[input]),
  );
  const biases = Float32Array.from(outputs, ({ intercept }) => intercept);
  return {
    kind: 'network',
    activation: 'relu',
    layers: [{ weights: pack(Float32Array.from(weights)), biases: pack(biases) }],
  };
}

type Problem = Parameters<typeof minimise>[0];

/** Iteratively reweighted least squares. The losses change with the residuals, so a step is judged by where the next points. */
function reweighted(
  { inputs, penalty, total, at }: Problem,
  first: number[],
  { report }: FitContext,
): number[] {
  let [here, length] = [at(first), 1];
  for (let round = 1; round <= MAX_REWEIGHTINGS; round++) {
    const step = inverseHessian(inputs, here, penalty)(here.descent);
    const reach = length ** 2 * dot(step, here.descent);
    here = at(along(here.parameters, step, length));
    if (dot(step, here.descent) < 0) length /= 2;
    report({ fraction: null, point: { round, trainLoss: here.objective / total, validationLoss: null } });
    if (!(reach > total * SETTLED ** 2)) break;
  }
  return here.parameters;
}

/** Minimises an objective's summed loss, with a value counted in its spread, plus penalty/2 × the squared coefficients. */
export function fitOutputs(
  objective: Objective,
  training: TrainingSet,
  penalty: number,
  context: FitContext,
): Linear | Network {
  const { frame, rows, weights } = training;
  const { inputs: features } = eventsOf(training);
  const inputs = withOnes(features);
  const unit = unitOf(frame, rows);
  const isValue = objective.target === 'regression';
  const start = objective.start({ ...frame, weights }, rows);
  const centre = isValue ? start[start.length >> 1] : 0;
  const values = new Float32Array(truthsOf(frame)).map((value) => (value - centre) / unit);
  const events = { ...frame, weights, ...(isValue && { target: { kind: 'values' as const, values } }) };
  const at = (parameters: number[]): Position => {
    const runs = batches(parameters, inputs.length);
    const outputs = runs.map((own) => linearMargins(linearOf(own), features));
    const { loss, gradients, hessians } = derivatives(objective, events, rows, outputs);
    return {
      parameters,
      objective: loss + (penalty / 2) * sum(runs, (own) => dot(own, own, features.length)),
      descent: runs.flatMap((own, k) => descentOf(inputs, new Float64Array(gradients[k]), own, penalty)),
      hessians,
    };
  };
  const problem = { inputs, penalty, total: sum(classWeights(events, rows)), at };
  const first = start.flatMap((intercept) => [...features.map(() => 0), (intercept - centre) / unit]);
  const found = objective.robust
    ? reweighted(problem, first, context)
    : minimise(problem, first, context.report);
  const model = (shifts: number[]): Linear | Network =>
    sideBySide(
      batches(found, inputs.length).map((own, k) => {
        const linear = linearOf(own.map((parameter) => unit * parameter));
        return { ...linear, intercept: linear.intercept + centre + (shifts[k] ?? 0) };
      }),
    );
  return model(quantileShifts(objective, { predictor: model([]) }, training, rows));
}
