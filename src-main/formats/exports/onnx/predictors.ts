// Each kind's outputs, as [N, K] doubles.
import { range, sum } from 'd3-array';
import type { Categories, Classifier, Ensemble, Folds } from '../../../contract/model/classifier.ts';
import type {
  Boxes,
  Densities,
  Kernel,
  Neighbours,
  NeighbourValues,
  Network,
} from '../../../contract/model/predictors.ts';
import { unpack } from '../../../models/predictors.ts';
import { sidesOf } from '../../splits.ts';
import { DataType, type Graph } from './graph.ts';
import { afterStep, alongCurves } from './steps.ts';
import { treeMargins } from './trees.ts';

export const EVENT_INPUT = 'event';

/** Rounding can swap points that are almost as near, so some spare ones are measured again exactly. */
const SPARE_NEIGHBOURS = 8;
const LARGEST_MARGIN = 700;

function weightedSum(graph: Graph, values: string, weights: ArrayLike<number>): string {
  return graph.op('MatMul', [values, graph.doubles(weights, [weights.length, 1])]);
}

function activated(graph: Graph, sums: string, activation: Network['activation']): string {
  if (activation === 'silu') return graph.op('Mul', [sums, graph.op('Sigmoid', [sums])]);
  return graph.op(activation === 'tanh' ? 'Tanh' : 'Relu', [sums]);
}

function networkMargins(graph: Graph, inputs: string, { layers, activation }: Network): string {
  const outputs = layers.reduce((values, layer, at) => {
    const [weights, biases] = [unpack(layer.weights), unpack(layer.biases)];
    const matrix = graph.constant(weights, [weights.length / biases.length, biases.length]);
    const sums = graph.op('Gemm', [values, matrix, graph.constant(biases)]);
    return at + 1 < layers.length ? activated(graph, sums, activation) : sums;
  }, inputs);
  return graph.toDouble(outputs);
}

/** The points as [M, F] doubles, and the [N, M] squared distances to them. */
function distances(graph: Graph, events: string, packed: string, count: number): [string, string] {
  const values = unpack(packed);
  const width = values.length / count;
  const points = graph.toDouble(graph.constant(values, [count, width]));
  const norms = range(count).map((at) => sum(values.subarray(at * width, (at + 1) * width), (it) => it * it));
  const products = graph.op('MatMul', [graph.op('Add', [events, events]), graph.op('Transpose', [points])]);
  const both = graph.op('Add', [graph.rowSums(graph.op('Mul', [events, events])), graph.doubles(norms)]);
  return [points, graph.op('Sub', [both, products])];
}

function kernelMargins(graph: Graph, inputs: string, kernel: Kernel): string {
  const coefficients = unpack(kernel.coefficients);
  const [, squares] = distances(graph, graph.toDouble(inputs), kernel.points, coefficients.length);
  const terms = graph.op('Exp', [graph.with('Mul', squares, -kernel.gamma)]);
  return graph.with('Add', weightedSum(graph, terms, coefficients), kernel.intercept);
}

/** The k nearest points, and their votes faded by their distances, both [N, k]. */
function fadedVotes(
  graph: Graph,
  inputs: string,
  k: number,
  stored: Pick<Neighbours, 'points' | 'votes'>,
): [string, string] {
  const votes = unpack(stored.votes);
  const events = graph.toDouble(inputs);
  const [points, rough] = distances(graph, events, stored.points, votes.length);
  const listed = Math.min(k + SPARE_NEIGHBOURS, votes.length);
  // In the points' own order, so that a tie goes to the earlier one.
  const [shortlist] = graph.smallest(graph.smallest(rough, listed)[1], listed);
  const each = graph.op('Unsqueeze', [events, graph.integers([1])]);
  const gaps = graph.op('Sub', [graph.op('Gather', [points, shortlist]), each]);
  const exact = graph.op('ReduceSum', [graph.op('Mul', [gaps, gaps]), graph.integers([2])], { keepdims: 0 });
  const [squares, places] = graph.smallest(exact, k);

  const reach = graph.with('Max', graph.columns(squares, [k - 1]), 1e-300);
  const fading = graph.op('Exp', [graph.op('Neg', [graph.op('Div', [squares, reach])])]);
  const nearest = graph.op('GatherElements', [shortlist, places], { axis: 1 });
  const faded = graph.op('Mul', [
    graph.toDouble(graph.op('Gather', [graph.constant(votes), nearest])),
    fading,
  ]);
  return [nearest, faded];
}

function neighbourOutputs(graph: Graph, inputs: string, model: NeighbourValues): string {
  const { k, points, weights, quantiles, intercepts } = model;
  const [nearest, faded] = fadedVotes(graph, inputs, k, { points, votes: weights });
  const values = graph.toDouble(graph.op('Gather', [graph.constant(unpack(model.values)), nearest]));
  const total = graph.rowSums(faded);
  const shifted = (outputs: string): string => graph.op('Add', [outputs, graph.doubles(intercepts)]);
  if (quantiles.length === 0)
    return shifted(graph.op('Div', [graph.rowSums(graph.op('Mul', [faded, values])), total]));
  const [rising, order] = graph.smallest(values, k);
  const reached = graph.op('CumSum', [
    graph.op('GatherElements', [faded, order], { axis: 1 }),
    graph.constant(BigInt64Array.of(1n), []),
  ]);
  const places = quantiles.map((level) =>
    graph.rowSums(graph.toDouble(graph.op('Less', [reached, graph.with('Mul', total, level)]))),
  );
  const whole = graph.op('Cast', [graph.with('Min', graph.sideBySide(places), k - 1)], {
    to: DataType.INT64,
  });
  return shifted(graph.op('GatherElements', [rising, whole], { axis: 1 }));
}

function neighbourMargins(graph: Graph, inputs: string, { k, prior, ...stored }: Neighbours): string {
  const [, faded] = fadedVotes(graph, inputs, k, stored);
  const [signal, background] = [faded, graph.op('Neg', [faded])].map((signed) =>
    graph.with('Add', graph.rowSums(graph.with('Max', signed, 0)), prior),
  );
  return graph.op('Log', [graph.op('Div', [signal, background])]);
}

function densityMargins(graph: Graph, inputs: string, { intercept, ratios }: Densities): string {
  const terms = graph.op('Where', [
    graph.op('IsNaN', [inputs]),
    graph.doubles(ratios.map(({ missing }) => missing)),
    alongCurves(
      graph,
      inputs,
      ratios.map(({ curve }) => curve),
    ),
  ]);
  return graph.with('Add', graph.rowSums(terms), intercept);
}

function boxMargins(graph: Graph, inputs: string, { boxes, outside }: Boxes): string {
  // A comparison with NaN never holds, so the first of these never fails. It keeps the list from being empty.
  const sides = [
    { feature: 0, threshold: NaN, missingGoesLow: false, low: false, box: 0 },
    ...boxes.flatMap(({ windows }, box) => sidesOf(windows).map((side) => ({ ...side, box }))),
  ];
  const of = (field: keyof (typeof sides)[number]): number[] => sides.map((side) => Number(side[field]));
  const values = graph.columns(inputs, of('feature'));
  const isBelow = graph.toFloat(graph.op('Less', [values, graph.floats(of('threshold'))]));
  const goesLow = graph.op('Where', [
    graph.op('IsNaN', [values]),
    graph.floats(of('missingGoesLow')),
    isBelow,
  ]);
  const fails = graph.op('Abs', [graph.op('Sub', [goesLow, graph.floats(of('low'))])]);
  const levels = [...boxes.map(({ margin }) => margin), outside];
  const membership = sides.flatMap((side) => levels.map((_, box) => Number(side.box === box)));
  const failures = graph.op('MatMul', [fails, graph.floats(membership, [sides.length, levels.length])]);
  return graph.op('Gather', [graph.doubles(levels), graph.op('ArgMin', [failures], { axis: 1 })]);
}

/** Spelled out, as onnxruntime's own Sigmoid is an approximation that loses scores near 0. */
export function sigmoid(graph: Graph, margins: string): string {
  const odds = graph.op('Exp', [graph.with('Min', graph.op('Neg', [margins]), LARGEST_MARGIN)]);
  return graph.op('Div', [graph.doubles([1]), graph.with('Add', odds, 1)]);
}

export function softmax(graph: Graph, logits: string): string {
  const odds = graph.op('Exp', [graph.op('Sub', [logits, graph.op('ReduceMax', [logits], { axes: [1] })])]);
  return graph.op('Div', [odds, graph.rowSums(odds)]);
}

function ensembleMargins(graph: Graph, inputs: string, ensemble: Ensemble, count: number): string {
  const { combines, members, intercepts = [ensemble.intercept] } = ensemble;
  const weights = members.map(({ weight }) => weight);
  const own = members.map((member) =>
    classifierMargins(
      graph,
      graph.columns(inputs, member.inputs),
      member.classifier,
      combines === 'classes' ? 1 : count,
    ),
  );
  const shifted = (outputs: string): string => graph.op('Add', [outputs, graph.doubles(intercepts)]);
  const summed = (change: (outputs: string) => string): string =>
    own
      .map((outputs, at) => graph.with('Mul', change(outputs), weights[at]))
      .reduce((a, b) => graph.op('Add', [a, b]));
  if (combines === 'margins') return shifted(summed(String));
  if (combines === 'classes')
    return graph.op('Log', [
      sigmoid(graph, shifted(graph.op('Mul', [graph.sideBySide(own), graph.doubles(weights)]))),
    ]);
  if (count > 1)
    return shifted(
      graph.op('Log', [
        graph.with(
          'Max',
          summed((it) => softmax(graph, it)),
          1e-300,
        ),
      ]),
    );
  const shares = [summed((it) => sigmoid(graph, it)), summed((it) => sigmoid(graph, graph.op('Neg', [it])))];
  return shifted(graph.op('Log', [graph.op('Div', shares)]));
}

function foldMargins(graph: Graph, inputs: string, { members }: Folds, count: number): string {
  const own = graph.sideBySide(members.map((member) => classifierMargins(graph, inputs, member, count)));
  const folds = graph.op('Mod', [EVENT_INPUT, graph.integers([members.length])]);
  const firsts = graph.op('Mul', [
    graph.op('Unsqueeze', [folds, graph.integers([1])]),
    graph.integers([count]),
  ]);
  return graph.op('GatherElements', [own, graph.op('Add', [firsts, graph.integers(range(count))])], {
    axis: 1,
  });
}

function categoryMargins(
  graph: Graph,
  inputs: string,
  { input, values, members }: Categories,
  count: number,
): string {
  const margins = members.map((member) => classifierMargins(graph, inputs, member, count));
  const own = graph.columns(inputs, [input]);
  return values.reduce(
    (others, value, at) =>
      graph.op('Where', [graph.op('Equal', [own, graph.floats([value])]), margins[at], others]),
    margins[values.length],
  );
}

export function classifierMargins(
  graph: Graph,
  features: string,
  { steps = [], predictor }: Classifier,
  count: number,
): string {
  const inputs = steps.reduce((values, step) => afterStep(graph, values, step), features);
  switch (predictor.kind) {
    case 'trees':
      return treeMargins(graph, inputs, predictor);
    case 'linear':
      return graph.with(
        'Add',
        weightedSum(graph, graph.toDouble(inputs), predictor.coefficients),
        predictor.intercept,
      );
    case 'network':
      return networkMargins(graph, inputs, predictor);
    case 'kernel':
      return kernelMargins(graph, inputs, predictor);
    case 'neighbours':
      return neighbourMargins(graph, inputs, predictor);
    case 'neighbour-values':
      return neighbourOutputs(graph, inputs, predictor);
    case 'densities':
      return densityMargins(graph, inputs, predictor);
    case 'boxes':
      return boxMargins(graph, inputs, predictor);
    case 'ensemble':
      return ensembleMargins(graph, inputs, predictor, count);
    case 'folds':
      return foldMargins(graph, inputs, predictor, count);
    case 'categories':
      return categoryMargins(graph, inputs, predictor, count);
  }
}
