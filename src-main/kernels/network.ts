import { range } from 'd3-array';
import { allRows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';
import { byRow } from './gather.ts';
import type { Columns } from './matrix.ts';

export interface Layer {
  /** A row for each input, and a column for each bias. */
  weights: Float32Array;
  biases: Float32Array;
}

interface Shape {
  sizes: number[];
  tanh: boolean;
}

type State = Record<'parameters' | 'meanGradient' | 'meanSquare' | 'averaged', Float32Array>;

export interface NetworkEvents {
  /** From `panelsOf`. */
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
  averaging: number;
  wrongSideLimit: number;
  seed: number;
}

const native = kernels<{
  networkMargins(shape: Shape, parameters: Float32Array, inputs: Columns, margins: Float64Array): void;
  trainNetwork(
    shape: Shape,
    state: State,
    events: NetworkEvents,
    order: Uint32Array,
    settings: StepSettings & { stepsDone: number },
  ): number;
}>();

const PANEL_VALUES = 2 ** 22;

/** The events with a row each, as training reads them. */
export function panelsOf(inputs: Columns): Float32Array[] {
  const rows = allRows(inputs[0].length);
  const size = Math.ceil(PANEL_VALUES / inputs.length);
  return range(0, rows.length, size).map((first) => byRow(inputs, rows.subarray(first, first + size)));
}

const padded = (width: number): number => Math.ceil(width / 16) * 16;

function shapeOf(layers: Layer[], tanh: boolean): Shape {
  const [{ weights, biases }] = layers;
  return { sizes: [weights.length / biases.length, ...layers.map((layer) => layer.biases.length)], tanh };
}

/** Views of the layers' rows, in the order in which the kernel keeps them, each padded. */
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

export function networkMargins(layers: Layer[], tanh: boolean, inputs: Columns): Float64Array {
  const margins = new Float64Array(inputs[0].length);
  native.networkMargins(shapeOf(layers, tanh), parametersOf(layers), inputs, margins);
  return margins;
}

/** A network in training, with Adam's moments and a running average of its parameters. */
export class NetworkTrainer {
  readonly #first: Layer[];
  readonly #shape: Shape;
  readonly #state: State;
  #stepsDone = 0;

  constructor(first: Layer[], tanh: boolean) {
    const parameters = parametersOf(first);
    const zeros = (): Float32Array => new Float32Array(parameters.length);
    this.#first = first;
    this.#shape = shapeOf(first, tanh);
    this.#state = { parameters, meanGradient: zeros(), meanSquare: zeros(), averaged: parameters.slice() };
  }

  /** Takes a step for each batch of `order`, and returns the weighted sum of the events' log-losses. */
  train(events: NetworkEvents, order: Uint32Array, settings: StepSettings): number {
    const stepsDone = this.#stepsDone;
    this.#stepsDone += Math.ceil(order.length / settings.batch);
    return native.trainNetwork(this.#shape, this.#state, events, order, { ...settings, stepsDone });
  }

  averagedLayers(): Layer[] {
    const layers = structuredClone(this.#first);
    let start = 0;
    for (const row of rowsOf(layers)) {
      row.set(this.#state.averaged.subarray(start, start + row.length));
      start += padded(row.length);
    }
    return layers;
  }
}
