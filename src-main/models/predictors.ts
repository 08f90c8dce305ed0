// The margins of the kinds that stand alone, bar trees, from their preprocessed inputs.
import type { Boxes, Densities, Kernel, Linear, Neighbours, Network } from '../contract/model/predictors.ts';
import { firstBoxes } from '../kernels/boxes.ts';
import { fillMissing } from '../kernels/elementwise.ts';
import { gather } from '../kernels/gather.ts';
import { addColumns } from '../kernels/linear.ts';
import type { Columns } from '../kernels/matrix.ts';
import { neighbourVotes } from '../kernels/neighbours.ts';
import { networkMargins } from '../kernels/network.ts';
import { addGaussiansExactly } from '../kernels/svm.ts';
import { unpack } from './packed.ts';
import { alongCurve } from './steps.ts';

export function linearMargins({ intercept, coefficients }: Linear, inputs: Columns): Float64Array {
  const margins = new Float64Array(inputs[0].length).fill(intercept);
  addColumns(inputs, new Float64Array(coefficients), margins);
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
