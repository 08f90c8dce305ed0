// Each step and predictor as a call to a routine of resources/exports, which C++ and Python both have.
import { cumsum } from 'd3-array';
import type { Ensemble, Predictor, Routed } from '../../contract/model/classifier.ts';
import type { Model } from '../../contract/model/file.ts';
import { type Network, packedLength } from '../../contract/model/predictors.ts';
import { type Curve, STANDARD_LIMIT, type Step } from '../../contract/model/steps.ts';
import type { Trees } from '../../contract/model/trees.ts';
import { unpack } from '../../models/predictors.ts';
import { finiteFloat } from '../../numerics/float32.ts';
import { featureSentinels } from './inputs.ts';
import { sidesOf } from '../splits.ts';

export type Table = Int32Array | Float32Array | Float64Array;
export type Argument = Table | number;

/** The inputs are its first argument, before these. */
export type Call = [routine: string, ...rest: Argument[]];

const ints = (values: (number | boolean)[]): Int32Array => Int32Array.from(values, Number);
const floats = (values: number[]): Float32Array => Float32Array.from(values, finiteFloat);
const doubles = (values: number[]): Float64Array => Float64Array.from(values);
const startsOf = (lists: unknown[][]): Int32Array => ints([0, ...cumsum(lists, (list) => list.length)]);

function curveTables(curves: Curve[]): Table[] {
  const knots = curves.map(({ x }) => x);
  return [startsOf(knots), doubles(knots.flat()), doubles(curves.flatMap(({ y }) => y))];
}

export function sentinelCalls(model: Model): Call[] {
  const sentinels = featureSentinels(model);
  const features = sentinels.flatMap((values, feature) => values.map(() => feature));
  return features.length === 0 ? [] : [['mark_missing', ints(features), floats(sentinels.flat())]];
}

export function stepCall(step: Step): Call {
  switch (step.kind) {
    case 'impute':
      return ['impute', floats(step.fill), ints(step.flagged)];
    case 'standardise':
      return ['standardise', doubles(step.mean), doubles(step.factor), STANDARD_LIMIT];
    case 'gaussianise':
      return ['gaussianise', ...curveTables(step.curves)];
    case 'project':
      return ['project', doubles(step.matrix.flat())];
  }
}

/** It takes a sum of one output. */
export function treesCall({ intercept, sumsToScore = false, trees }: Trees): Call {
  const starts = startsOf(trees.map(({ feature }) => feature));
  return [
    'trees',
    intercept,
    Number(sumsToScore),
    starts.slice(0, -1),
    ints(trees.flatMap(({ feature }) => feature)),
    floats(trees.flatMap(({ threshold }) => threshold)),
    ints(trees.flatMap(({ missingGoesLow }) => missingGoesLow)),
    ints(trees.flatMap(({ low }, tree) => low.map((node) => node && node + starts[tree]))),
    doubles(trees.flatMap(({ value, feature }) => value.map((own, node) => (feature[node] < 0 ? own : 0)))),
  ];
}

function networkCalls({ layers, activation }: Network): Call[] {
  const calls = layers.map(({ weights, biases }): Call => ['layer', unpack(weights), unpack(biases)]);
  const hidden = calls.slice(0, -1).flatMap((call): Call[] => [call, [`apply_${activation}`]]);
  const { weights, biases } = layers[layers.length - 1];
  if (packedLength(biases) > 1) return [...hidden, calls[calls.length - 1], ['as_outputs']];
  return [...hidden, ['linear', unpack(biases)[0], Float64Array.from(unpack(weights))]];
}

/** All but the last change the inputs, and the last gives the outputs. Trees must have only one. */
export function predictorCalls(predictor: Exclude<Predictor, Ensemble | Routed>): Call[] {
  switch (predictor.kind) {
    case 'trees':
      return [treesCall(predictor)];
    case 'linear':
      return [['linear', predictor.intercept, doubles(predictor.coefficients)]];
    case 'network':
      return networkCalls(predictor);
    case 'kernel': {
      const { intercept, gamma, points, coefficients } = predictor;
      return [['kernel', intercept, gamma, unpack(points), unpack(coefficients)]];
    }
    case 'neighbours':
      return [
        ['neighbours', predictor.k, predictor.prior, unpack(predictor.points), unpack(predictor.votes)],
      ];
    case 'neighbour-values': {
      const { k, points, weights, values, quantiles, intercepts } = predictor;
      const stored = [k, ...[points, weights, values].map(unpack)];
      if (quantiles.length === 0) return [['neighbour_mean', ...stored, intercepts[0]]];
      if (quantiles.length === 1) return [['neighbour_quantile', ...stored, quantiles[0], intercepts[0]]];
      return [['neighbour_quantiles', ...stored, doubles(quantiles), doubles(intercepts)]];
    }
    case 'densities': {
      const { intercept, ratios } = predictor;
      const curves = curveTables(ratios.map(({ curve }) => curve));
      return [['densities', intercept, doubles(ratios.map(({ missing }) => missing)), ...curves]];
    }
    case 'boxes': {
      const boxes = predictor.boxes.map(({ windows }) => sidesOf(windows));
      const sides = boxes.flat();
      const call: Call = [
        'boxes',
        doubles([...predictor.boxes.map(({ margin }) => margin), predictor.outside]),
        startsOf(boxes),
        ints(sides.map(({ feature }) => feature)),
        floats(sides.map(({ threshold }) => threshold)),
        ints(sides.map(({ missingGoesLow }) => missingGoesLow)),
        ints(sides.map(({ low }) => low)),
      ];
      return [call];
    }
  }
}
