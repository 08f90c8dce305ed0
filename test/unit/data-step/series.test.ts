import { expect, test } from 'vitest';
import { compareSamples, compareShapes, compareYields } from '../../../src-renderer/plots/comparisons.ts';

const sample = (name, group, weight) => ({
  sample: name,
  group,
  sums: { rows: weight, weight, weightSquared: weight },
});
const histograms = (...series) => ({ low: 0, high: 2, series });
const [top, dibosons] = [sample('top', 'background', [60, 20]), sample('VV', 'background', [4, 5])];

test('backgrounds stack with the smallest at the bottom, and data is divided by their sum', () => {
  const { series, total, ratio } = compareYields(
    histograms(dibosons, top, sample('run', 'unlabelled', [64, 100])),
  );
  expect(series.map(({ label, base, values }) => [label, base, values])).toEqual([
    ['top', [4, 5], [60, 20]],
    ['VV', [0, 0], [4, 5]],
    ['Data', undefined, [64, 100]],
  ]);
  expect(total).toEqual({ values: [64, 25], errors: [8, 5] });
  expect(ratio).toMatchObject({ values: [1, 4], errors: [0.125, 0.4], band: { errors: [0.125, 0.2] } });
});

test('a small signal is drawn larger and says so, but its ratio is the true one', () => {
  const { series, ratio } = compareYields(histograms(top, sample('ttH', 'signal', [0.3, 0.5])));
  expect(series.at(-1)).toMatchObject({ label: 'Signal × 50', values: [15, 25] });
  expect(ratio.values).toEqual([0.005, 0.025]);
});

test('backgrounds beyond the colours become one, and none is lost', () => {
  const many = [1, 2, 3, 4, 5, 6, 7].map((size) => sample(`b${size}`, 'background', [size, 0]));
  const { series } = compareYields(histograms(...many));
  expect(series.map(({ label, values }) => [label, values[0]])).toEqual([
    ['b7', 7],
    ['b6', 6],
    ['b5', 5],
    ['b4', 4],
    ['Other', 6],
  ]);
});

test('shapes sum to one', () => {
  const { series, ratio } = compareShapes(histograms(top, sample('ttH', 'signal', [3, 1])));
  expect(series.map(({ values }) => values)).toEqual([
    [0.75, 0.25],
    [0.75, 0.25],
  ]);
  expect(ratio.values).toEqual([1, 1]);
});

test('rival signals are drawn apart, unless they are to be summed', () => {
  const all = histograms(top, sample('M300', 'signal', [30, 10]), sample('M800', 'signal', [6, 30]));
  const signals = (summed) =>
    compareYields(all, summed)
      .series.slice(1)
      .map(({ label, values }) => [label, values]);
  expect(signals(false)).toEqual([
    ['M300', [30, 10]],
    ['M800', [6, 30]],
  ]);
  expect(compareYields(all, false).ratio).toMatchObject({ label: 'M300 / B', values: [0.5, 0.5] });
  expect(signals(true)).toEqual([['Signal', [36, 40]]]);
});

test('each sample has a shape of its own, and one that a label splits has two', () => {
  const { series } = compareSamples(
    histograms(top, sample('mc', 'signal', [1, 3]), sample('mc', 'background', [1, 1])),
  );
  expect(series.map(({ label, values }) => [label, values])).toEqual([
    ['mc, signal', [0.25, 0.75]],
    ['top', [0.75, 0.25]],
    ['mc, background', [0.5, 0.5]],
  ]);
});
