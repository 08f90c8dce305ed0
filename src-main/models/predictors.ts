// The kinds that stand alone, bar trees, find their outputs here from their preprocessed inputs.
import type {
  Boxes,
  Densities,
  Kernel,
  Linear,
  Neighbours,
  NeighbourValues,
  Network,
  Standalone,
} from '../contract/model/predictors.ts';
import { addGaussiansExactly, firstBoxes, neighbourValues, neighbourVotes } from '../kernels/predictors.ts';
import { fillMissing } from '../kernels/preprocessing.ts';
import { gather } from '../kernels/gather.ts';
import { addColumns } from '../kernels/linear.ts';
import type { Columns } from '../kernels/matrix.ts';
import { networkOutputs } from '../kernels/network.ts';
import { alongCurve } from './steps.ts';
import { InputError } from '../contract/errors.ts';

export function pack(values: Float32Array): string {
  return Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString('base64');
}

export function unpack(text: string): Float32Array {
  const values = new Float32Array(Buffer.byteLength(text, 'base64') / 4);
  Buffer.from(values.buffer).write(text, 'base64');
  let zero = 0;
  for (let index = 0; index < values.length; index++) zero += values[index] * 0;
  if (zero !== 0) throw new InputError('The model is damaged: one of its numbers is not finite.');
  return values;
}

export function linearMargins({ intercept, coefficients }: Linear, inputs: Columns): Float64Array {
  const margins = new Float64Array(inputs[0].length).fill(intercept);
  addColumns(inputs, new Float64Array(coefficients), margins);
  return margins;
}

function layerOutputs({ layers, activation }: Network, inputs: Columns): Float64Array[] {
  const unpacked = layers.map(({ weights, biases }) => ({
    weights: unpack(weights),
    biases: unpack(biases),
  }));
  return networkOutputs(unpacked, activation, inputs);
}

function kernelMargins({ intercept, gamma, points, coefficients }: Kernel, inputs: Columns): Float64Array {
  const margins = new Float64Array(inputs[0].length).fill(intercept);
  addGaussiansExactly(unpack(points), unpack(coefficients), gamma, inputs, margins);
  return margins;
}

function neighbourMargins({ k, prior, points, votes }: Neighbours, inputs: Columns): Float64Array {
  const { positive, negative } = neighbourVotes(unpack(points), unpack(votes), k, inputs);
  return positive.map((signal, event) => Math.log((signal + prior) / (negative[event] + prior)));
}

function neighbourOutputs(
  { k, quantiles, intercepts, ...stored }: NeighbourValues,
  inputs: Columns,
): Float64Array[] {
  const found = intercepts.map(() => new Float64Array(inputs[0].length));
  const [points, weights, values] = [stored.points, stored.weights, stored.values].map(unpack);
  neighbourValues(points, weights, values, k, Float64Array.from(quantiles), inputs, found);
  return found.map((own, output) => own.map((value) => value + intercepts[output]));
}

function densityMargins({ intercept, ratios }: Densities, inputs: Columns): Float64Array {
  ratios.forEach(({ curve, missing }, input) => {
    alongCurve(inputs[input], curve);
    fillMissing(inputs[input], missing);
  });
  return linearMargins({ kind: 'linear', intercept, coefficients: ratios.map(() => 1) }, inputs);
}

function boxMargins({ boxes, outside }: Boxes, inputs: Columns): Float64Array {
  const levels = [...boxes.map(({ margin }) => margin), outside];
  const first = firstBoxes(
    boxes.map(({ windows }) => windows),
    inputs,
  );
  return gather(new Float64Array(levels), first);
}

/** It may overwrite `inputs`. */
export function predictorOutputs(predictor: Standalone, inputs: Columns): Float64Array[] {
  switch (predictor.kind) {
    case 'linear':
      return [linearMargins(predictor, inputs)];
    case 'network':
      return layerOutputs(predictor, inputs);
    case 'kernel':
      return [kernelMargins(predictor, inputs)];
    case 'neighbours':
      return [neighbourMargins(predictor, inputs)];
    case 'neighbour-values':
      return neighbourOutputs(predictor, inputs);
    case 'densities':
      return [densityMargins(predictor, inputs)];
    case 'boxes':
      return [boxMargins(predictor, inputs)];
  }
}
