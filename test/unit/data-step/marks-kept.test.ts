import { scaleLinear } from 'd3';
import { expect, test } from 'vitest';
import { compareSamples, compareYields } from '../../../src-renderer/plots/comparisons.ts';
import { paintDots } from '../../../src-renderer/plots/scatter.ts';

const histograms = (group, yields) => ({
  low: 0,
  high: 1,
  series: yields.map((size, at) => ({
    sample: `s${at}`,
    group,
    sums: { rows: [size], weight: [size], weightSquared: [size] },
  })),
});
const colors = ({ series }) => Object.fromEntries(series.map(({ label, color }) => [label, color]));

test.each(['background', 'signal'])('a %s sample keeps its colour in any order and view', (group) => {
  const first = colors(compareYields(histograms(group, [3, 2, 1]), false));
  expect(new Set(Object.values(first)).size).toBe(3);
  expect(colors(compareYields(histograms(group, [1, 3, 2]), false))).toEqual(first);
  expect(colors(compareSamples(histograms(group, [1, 2, 3])))).toEqual(first);
  expect(colors(compareYields(histograms(group, [0, 1, 2]), false))).toEqual({ s1: first.s1, s2: first.s2 });
});

test('of more samples than colours, no two that are drawn look alike', () => {
  const many = histograms('background', [20, 1, 1, 1, 1, 1, 1, 1, 1, 19, 18, 17]);
  expect(new Set(Object.values(colors(compareYields(many, false)))).size).toBe(5);
});

test('events beyond the axes are drawn just inside the frame', () => {
  const drawn = [];
  const context = { beginPath() {}, fill() {}, arc: (x, y) => drawn.push([x, y]) };
  const plot = { x: scaleLinear([0, 100]), y: scaleLinear([100, 0]), width: 100, height: 100 };
  const dots = [0.5, 40, -40].map((x) => ({ x, y: x, group: 'signal', weight: 1 }));
  paintDots(context, plot, dots);
  expect(drawn).toEqual([
    [50, 50],
    [97, 3],
    [3, 97],
  ]);
});
