// The margins of the kinds that stand alone, bar trees, from their preprocessed inputs.
import type {
  Boxes,
  Densities,
  Kernel,
  Linear,
  Neighbours,
  Network,
  Window,
} from '../contract/model/predictors.ts';
import type { Columns } from '../kernels/matrix.ts';
import { neighbourVotes } from '../kernels/neighbours.ts';
import { networkMargins } from '../kernels/network.ts';
import { addGaussiansExactly } from '../kernels/svm.ts';
import { unpack } from './packed.ts';
import { alongCurve } from './steps.ts';

export function linearMargins({ intercept, coefficients }: Linear, inputs: Columns): Float64Array {
  const margins = new Float64Array(inputs[0].length).fill(intercept);
  inputs.forEach((values, input) => {
    const coefficient = coefficients[input];
    for (let event = 0; event < values.length; event++) margins[event] += coefficient * values[event];
  });
  return margins;
}

function layerMargins({ layers, activation }: Network, inputs: Columns): Float64Array {
  const unpacked = layers.map(({ weights, biases }) => ({
    weights: unpack(weights),
    biases: unpack(biases),
  }));
  return networkMargins(unpacked, activation === 'tanh', inputs);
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

function densityMargins({ intercept, ratios }: Densities, inputs: Columns): Float64Array {
  const margins = new Float64Array(inputs[0].length).fill(intercept);
  ratios.forEach(({ curve, missing }, input) => {
    const terms = inputs[input];
    alongCurve(terms, curve);
    for (let event = 0; event < terms.length; event++)
      margins[event] += Number.isNaN(terms[event]) ? missing : terms[event];
  });
  return margins;
}

function passes({ low, high, missingPasses }: Window, value: number): boolean {
  if (Number.isNaN(value)) return missingPasses;
  return (low === null || value >= low) && (high === null || value < high);
}

/** For each event, the first box that holds it, or else the number of boxes. */
export function firstBoxes(boxes: Window[][], inputs: Columns): Uint32Array {
  return new Uint32Array(inputs[0].length).map((_, event) => {
    const holds = (window: Window): boolean => passes(window, inputs[window.feature][event]);
    let box = 0;
    while (box < boxes.length && !boxes[box].every(holds)) box++;
    return box;
  });
}

function boxMargins({ boxes, outside }: Boxes, inputs: Columns): Float64Array {
  const levels = [...boxes.map(({ margin }) => margin), outside];
  const first = firstBoxes(
    boxes.map(({ windows }) => windows),
    inputs,
  );
  return new Float64Array(first).map((box) => levels[box]);
}

/** It may overwrite `inputs`. */
export function predictorMargins(
  predictor: Linear | Network | Kernel | Neighbours | Densities | Boxes,
  inputs: Columns,
): Float64Array {
  switch (predictor.kind) {
    case 'linear':
      return linearMargins(predictor, inputs);
    case 'network':
      return layerMargins(predictor, inputs);
    case 'kernel':
      return kernelMargins(predictor, inputs);
    case 'neighbours':
      return neighbourMargins(predictor, inputs);
    case 'densities':
      return densityMargins(predictor, inputs);
    case 'boxes':
      return boxMargins(predictor, inputs);
  }
}
