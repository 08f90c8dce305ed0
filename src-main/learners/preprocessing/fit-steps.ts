import { sum } from 'd3-array';
import { inputNames, type Step } from '../../contract/model/steps.ts';
import { memoryColumn } from '../../frames/frame.ts';
import { describeColumns } from '../../kernels/columns.ts';
import { missingHashes } from '../../kernels/preprocessing.ts';
import type { Columns } from '../../kernels/matrix.ts';
import { gather } from '../../kernels/gather.ts';
import { applyStep, preprocess } from '../../models/steps.ts';
import { symmetricEigen } from '../../numerics/pca.ts';
import { dot } from '../../statistics/dot.ts';
import { allRows } from '../../numerics/rows.ts';
import type { CommonSettings } from '../common-settings.ts';
import type { TrainingSet } from '../learner.ts';
import { extract, sampleSet } from '../../frames/sampling.ts';
import { describeDistributions, meanAndDeviation, normalScores, quantile } from './distribution.ts';
import { momentsOf } from './moments.ts';

/** This is enough for means, quantiles and correlations to about 1%. */
const SAMPLE_EVENTS = 20_000;
/** A rarer flag, once standardised, would dwarf every other input. */
const RAREST_FLAG = 0.01;
/** A direction with less than this share of the largest variance is rounding error. */
const MIN_VARIANCE = 1e-5;

/** The inputs that are missing often enough to tell something. Of several that are missing together, the first. */
function inputsToFlag(inputs: Columns): number[] {
  const rows = allRows(inputs[0].length);
  const hashes = missingHashes(inputs, rows);
  return describeColumns(inputs, rows, new Float32Array(rows.length)).flatMap(({ missing }, input) => {
    const rarer = Math.min(missing, rows.length - missing);
    return rarer >= RAREST_FLAG * rows.length && hashes.indexOf(hashes[input]) === input ? input : [];
  });
}

function imputation(inputs: Columns, weights: Float64Array, method: CommonSettings['impute']): Step {
  const fill = describeDistributions(inputs, weights, (distribution) =>
    method === 'mean' ? Math.fround(meanAndDeviation(distribution).mean) : quantile(distribution, 0.5),
  );
  return { kind: 'impute', fill, flagged: method === 'flagged' ? inputsToFlag(inputs) : [] };
}

function standardising(inputs: Columns, weights: Float64Array): Step {
  const spreads = describeDistributions(inputs, weights, meanAndDeviation);
  return {
    kind: 'standardise',
    mean: spreads.map(({ mean }) => mean),
    factor: spreads.map(({ deviation }) => (deviation > 0 ? 1 / deviation : 0)),
  };
}

function gaussianising(inputs: Columns, weights: Float64Array): Step {
  return { kind: 'gaussianise', curves: describeDistributions(inputs, weights, normalScores) };
}

/** The covariance's inverse square root, which of all whitenings keeps each output nearest its own input. */
function decorrelation(covariance: number[][]): Step {
  const { values, vectors } = symmetricEigen(covariance);
  const scales = values.map((value) => (value > MIN_VARIANCE * Math.abs(values[0]) ? value ** -0.25 : 0));
  const halves = covariance.map((_, input) => vectors.map((vector, axis) => vector[input] * scales[axis]));
  return {
    kind: 'project',
    matrix: halves.map((row) => halves.map((column) => Math.fround(dot(row, column)))),
  };
}

function principalComponents(covariance: number[][], share: number): Step {
  const { values, vectors } = symmetricEigen(covariance);
  let wanted = Math.min(share, 1 - MIN_VARIANCE) * sum(values);
  const last = values.findIndex((value) => (wanted -= value) <= 0);
  return {
    kind: 'project',
    matrix: vectors.slice(0, Math.max(last, 0) + 1).map((vector) => vector.map(Math.fround)),
  };
}

/** Fits each step that the settings ask for to the output of those before it. A rotation needs the other two. */
export function fitSteps(training: TrainingSet, settings: CommonSettings, seed: number): Step[] {
  const { impute, scaling, rotation, variance } = settings;
  if (impute === 'none' && scaling === 'none' && rotation === 'none') return [];
  const sample = sampleSet(training, SAMPLE_EVENTS, seed);
  const weights = gather(sample.weights, sample.rows).map(Math.abs);
  let inputs = preprocess([], sample.frame, sample.rows);
  const steps: Step[] = [];
  const add = (step: Step): void => {
    steps.push(step);
    inputs = applyStep(inputs, step);
  };

  if (impute !== 'none' || rotation !== 'none') add(imputation(inputs, weights, impute));
  if (scaling === 'gaussianise') add(gaussianising(inputs, weights));
  else if (scaling === 'standardise' || rotation !== 'none') add(standardising(inputs, weights));
  if (rotation === 'none') return steps;
  // As one class, so that the covariance is that of both together.
  const { covariance: cells } = momentsOf(inputs, { labels: new Uint8Array(weights.length), weights });
  const covariance = inputs.map((_, row) => [
    ...cells.subarray(row * inputs.length, (row + 1) * inputs.length),
  ]);
  return [
    ...steps,
    rotation === 'pca' ? principalComponents(covariance, variance) : decorrelation(covariance),
  ];
}

/** Gives the same events after the steps, in a frame of their own. */
export function transformed(training: TrainingSet, steps: Step[]): TrainingSet {
  if (steps.length === 0) return training;
  const { frame, weights, validation } = training;
  const count = training.rows.length;
  const rows = new Uint32Array(count + (validation?.length ?? 0));
  rows.set(training.rows);
  rows.set(validation ?? [], count);
  const features = frame.columns.map(({ name }) => name);
  const names = inputNames(steps, features);
  const columns = preprocess(steps, frame, rows).map((values, input) => memoryColumn(names[input], values));
  return {
    frame: { ...extract(frame, rows), columns },
    rows: allRows(count),
    validation: validation && allRows(rows.length).subarray(count),
    weights: gather(weights, rows),
  };
}
