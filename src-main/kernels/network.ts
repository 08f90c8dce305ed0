import { range } from 'd3-array';
import { type Activation, ACTIVATIONS } from '../contract/model/predictors.ts';
import { allRows, type Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';
import { byRow } from './gather.ts';
import type { Columns } from './matrix.ts';

export interface Layer {
  /** There is a row for each input, and a column for each bias. */
  weights: Float32Array;
  biases: Float32Array;
}

interface Shape {
  sizes: number[];
  activation: number;
}

type State = Record<'parameters' | 'meanGradient' | 'meanSquare' | 'averaged', Float32Array>;

export interface NetworkData {
  /** They come from `panelsOf`. */
  panels: Float32Array[];
  labels: Uint8Array;
  weights: Float32Array;
}

/** `native/kernels/network.h` explains these. */
export interface StepSettings {
  batch: number;
  rate: number;
  decay: number;
  dropout: number;
  sparsity: number;
  averaging: number;
  wrongSideLimit: number;
  seed: number;
}

type Step<Result, Rest extends unknown[]> = (
  training: { shape: Shape; state: State; data: NetworkData },
  order: Rows,
  settings: StepSettings & { stepsDone: number; eventsDone: number },
  ...rest: Rest
) => Result;

/** Gives the summed loss of a batch, and its gradients by each column of outputs. */
export type BatchLoss = (batch: Rows, outputs: Float64Array[]) => { loss: number; gradients: Float32Array[] };

const native = kernels<{
  networkOutputs(shape: Shape, parameters: Float32Array, inputs: Columns, outputs: Float64Array[]): void;
  batchOutputs: Step<void, [outputs: Float64Array[]]>;
  stepNetwork: Step<void, [gradients: Float32Array[]]>;
  trainNetwork: Step<number, []>;
}>();

const PANEL_VALUES = 2 ** 22;

/** Gives each event a row, as training reads them. */
export function panelsOf(inputs: Columns): Float32Array[] {
  const rows = allRows(inputs[0].length);
  const size = Math.ceil(PANEL_VALUES / inputs.length);
  return range(0, rows.length, size).map((first) => byRow(inputs, rows.subarray(first, first + size)));
}

const padded = (width: number): number => Math.ceil(width / 16) * 16;

function shapeOf(layers: Layer[], activation: Activation): Shape {
  const [{ weights, biases }] = layers;
  return {
    sizes: [weights.length / biases.length, ...layers.map((layer) => layer.biases.length)],
    activation: ACTIVATIONS.indexOf(activation),
  };
}

/** Gives views of the layers' rows, in the order in which the kernel keeps them, each padded. */
function rowsOf(layers: Layer[]): Float32Array[] {
  return layers.flatMap(({ weights, biases, biases: { length } }) => [
    ...Array.from({ length: weights.length / length }, (_, row) =>
      weights.subarray(row * length, (row + 1) * length),
    ),
    biases,
  ]);
}

function parametersOf(layers: Layer[]): Float32Array {
  const rows = rowsOf(layers);
  const parameters = new Float32Array(rows.reduce((size, row) => size + padded(row.length), 0));
  let start = 0;
  for (const row of rows) {
    parameters.set(row, start);
    start += padded(row.length);
  }
  return parameters;
}

const emptyOutputs = ({ sizes }: Shape, count: number): Float64Array[] =>
  Array.from({ length: sizes[sizes.length - 1] }, () => new Float64Array(count));

export function networkOutputs(layers: Layer[], activation: Activation, inputs: Columns): Float64Array[] {
  const shape = shapeOf(layers, activation);
  const outputs = emptyOutputs(shape, inputs[0].length);
  native.networkOutputs(shape, parametersOf(layers), inputs, outputs);
  return outputs;
}

/** It holds a network in training, with Adam's moments and a running average of its parameters. */
export class NetworkTrainer {
  readonly #shape: Shape;
  readonly #state: State;
  #stepsDone = 0;

  constructor(
    private readonly first: Layer[],
    activation: Activation,
  ) {
    const parameters = parametersOf(first);
    const zeros = (): Float32Array => new Float32Array(parameters.length);
    this.#shape = shapeOf(first, activation);
    this.#state = { parameters, meanGradient: zeros(), meanSquare: zeros(), averaged: parameters.slice() };
  }

  /** Takes a step for each batch of `order`, and returns the summed loss. Without `lossOf` it is the fused log-loss. */
  train(data: NetworkData, order: Rows, settings: StepSettings, lossOf?: BatchLoss): number {
    const training = { shape: this.#shape, state: this.#state, data };
    const size = lossOf ? settings.batch : order.length;
    let total = 0;
    for (let eventsDone = 0; eventsDone < order.length; eventsDone += size) {
      const rows = order.subarray(eventsDone, eventsDone + size);
      const step = { ...settings, stepsDone: this.#stepsDone, eventsDone };
      this.#stepsDone += Math.ceil(rows.length / settings.batch);
      if (!lossOf) return native.trainNetwork(training, rows, step);
      const outputs = emptyOutputs(this.#shape, rows.length);
      native.batchOutputs(training, rows, step, outputs);
      const { loss, gradients } = lossOf(rows, outputs);
      native.stepNetwork(training, rows, step, gradients);
      total += loss;
    }
    return total;
  }

  averagedLayers(): Layer[] {
    const layers = structuredClone(this.first);
    let start = 0;
    for (const row of rowsOf(layers)) {
      row.set(this.#state.averaged.subarray(start, start + row.length));
      start += padded(row.length);
    }
    return layers;
  }
}
