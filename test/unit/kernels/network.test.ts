import { expect, test } from 'vitest';
import { ACTIVATIONS } from '../../../src-main/contract/model/predictors.ts';
import { networkOutputs, NetworkTrainer } from '../../../src-main/kernels/network.ts';
import { byRow } from '../../../src-main/kernels/gather.ts';
import { lossTerms } from '../../../src-main/kernels/linear.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { gaussians } from '../../support/toy-frames.ts';

const EVENTS = 700;
const frame = gaussians(EVENTS, 'gradient');
const inputs = frame.columns.map((column) => column.values());
const events = {
  panels: [0, 300, 600].map((first) => byRow(inputs, allRows(EVENTS).subarray(first, first + 300))),
  labels: frame.labels,
  weights: new Float32Array(EVENTS).map((_, row) => (row % 9 === 0 ? -0.5 : 1 + (row % 3))),
};
const step = {
  batch: EVENTS,
  rate: 0.01,
  decay: 0,
  dropout: 0,
  sparsity: 0,
  averaging: 1,
  wrongSideLimit: 3,
  seed: 1,
};

function randomLayers() {
  const random = randomStream(1, 'layers');
  const draw = (count) => new Float32Array(count).map(() => random() - 0.5);
  return [
    [3, 5],
    [5, 18],
    [18, 1],
  ].map(([inputs, outputs]) => ({ weights: draw(inputs * outputs), biases: draw(outputs) }));
}

test.each(ACTIVATIONS)("Adam's first step goes against the numerical gradient, with %s", (activation) => {
  const layers = randomLayers();
  const loss = () =>
    lossTerms(
      'logistic',
      { ...events, weights: new Float64Array(events.weights) },
      networkOutputs(layers, activation, inputs)[0],
      step.wrongSideLimit,
    ).total;
  const trainer = new NetworkTrainer(randomLayers(), activation);
  expect(trainer.train(events, allRows(EVENTS), step) / loss()).toBeCloseTo(1, 5);

  let checked = 0;
  trainer.averagedLayers().forEach((moved, index) => {
    for (const part of ['weights', 'biases']) {
      const values = layers[index][part];
      values.slice().forEach((start, at) => {
        const [above, below] = [1e-3, -1e-3].map((shift) => ((values[at] = start + shift), loss()));
        values[at] = start;
        const slope = (above - below) / 2e-3;
        if (Math.abs(slope) < 0.3) return;
        expect(moved[part][at] - start).toBeCloseTo(-step.rate * Math.sign(slope), 4);
        checked++;
      });
    }
  });
  expect(checked).toBeGreaterThan(60);
});

test('weight decay shrinks what no event pulls on', () => {
  const trainer = new NetworkTrainer(randomLayers(), 'relu');
  trainer.train({ ...events, weights: new Float32Array(EVENTS) }, allRows(EVENTS), { ...step, decay: 10 });
  expect(trainer.averagedLayers()[1].weights[7] / randomLayers()[1].weights[7]).toBeCloseTo(0.9, 5);
});

test('sparsity takes the same length off the weights of each input, and stops at 0', () => {
  const sizesOf = ([{ weights }]) =>
    [0, 5, 10].map((at) => Math.hypot(...weights.slice(at, at + 5)) / 5 ** 0.5);
  const before = sizesOf(randomLayers());
  const cut = before.toSorted()[0] + 0.001;
  const trainer = new NetworkTrainer(randomLayers(), 'relu');
  // The average takes the weights before they are shrunk, so it shows a step's shrinking only after the next.
  for (const sparsity of [cut / step.rate, 0])
    trainer.train({ ...events, weights: new Float32Array(EVENTS) }, allRows(EVENTS), { ...step, sparsity });
  const after = trainer.averagedLayers();
  expect(sizesOf(after)).toEqual(before.map((size) => expect.closeTo(Math.max(size - cut, 0), 5)));
  expect(after[1]).toEqual(randomLayers()[1]);
});

test('dropout keeps the mean of what it passes on', () => {
  // The margin is the mean of 400 hidden units that are all 1, so it stays near 1 only if the survivors are boosted.
  const layers = [
    { weights: new Float32Array(3 * 400), biases: new Float32Array(400).fill(1) },
    { weights: new Float32Array(400).fill(1 / 400), biases: new Float32Array(1) },
  ];
  const signal = {
    ...events,
    labels: new Uint8Array(EVENTS).fill(1),
    weights: new Float32Array(EVENTS).fill(1),
  };
  const loss = (dropout) =>
    new NetworkTrainer(layers, 'relu').train(signal, allRows(EVENTS), { ...step, dropout }) / EVENTS;
  expect(loss(0.4)).not.toBe(loss(0));
  expect(loss(0.4)).toBeCloseTo(Math.log1p(Math.exp(-1)), 2);
});
