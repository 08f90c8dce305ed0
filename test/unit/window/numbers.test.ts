import { range } from 'd3';
import { expect, test } from 'vitest';
import { toCsv } from '../../../src-renderer/marks/csv.ts';
import { binAt, heightsOf, ratioOf } from '../../../src-renderer/plots/bins.ts';
import { ROC_FORMS, rocPoints } from '../../../src-renderer/plots/roc.ts';
import { nodesOf, purityGrid } from '../../../src-renderer/screens/evaluate/inside/tree-nodes.ts';
import { bestSoFar, settingClasses, trialCells } from '../../../src-renderer/screens/train/trial-cells.ts';
import { formatBytes, formatEstimate, formatNumber } from '../../../src-renderer/theme/format.ts';

test('numbers read as a physicist writes them', () => {
  expect([0, -0.5, 12345.6, 1.5e-7, 3e9, NaN, null].map((value) => formatNumber(value))).toEqual([
    '0',
    '−0.5',
    '12,346',
    '1.5×10⁻⁷',
    '3×10⁹',
    '–',
    '–',
  ]);
  expect(formatEstimate(0.80134, 0.00571)).toBe('0.8013 ± 0.0057');
  expect(formatEstimate(1234.5, 56.7)).toBe('1,235 ± 57');
  expect([12, 2008646].map(formatBytes)).toEqual(['12 B', '2.01 MB']);
});

test('a name in a saved table stays text in a spreadsheet', () => {
  expect(toCsv([['=A1', 'a,b', -1, NaN, null]])).toBe(`'=A1,"a,b",-1,,\n`);
});

test('bins carry errors from the squared weights, into ratios too', () => {
  const top = heightsOf({ weight: [6, 2], weightSquared: [9, 4] }, true);
  expect(top).toEqual({ values: [0.75, 0.25], errors: [0.375, 0.25] });
  const ratio = ratioOf({ values: [8, 1], errors: [3, 1] }, { values: [4, 0], errors: [2, 0] });
  expect(ratio).toEqual({ values: [2, NaN], errors: [1.25, NaN] });
  expect([-5, 0.5, 1, 2, 9].map((value) => binAt([0, 1, 2], value))).toEqual([0, 0, 1, 1, 1]);
});

test('each form of the ROC curve places a cut', () => {
  const table = { signal: { weight: [0, 6, 10] }, background: { weight: [0, 10, 40] } };
  expect(ROC_FORMS.map((form) => rocPoints(form, table)[1])).toEqual([
    { x: 0.6, y: 0.75 },
    { x: 0.25, y: 0.6 },
    { x: 0.6, y: 4 },
    { x: 0.6, y: expect.closeTo(6 / 16) },
  ]);
});

test("a tree's regions follow its thresholds, and average over other features", () => {
  const [root] = nodesOf({
    feature: [0, -1, 1, -1, -1],
    threshold: [1, 0, 5, 0, 0],
    missingGoesLow: range(5).map(() => true),
    low: [1, 0, 3, 0, 0],
    value: [0, 0, 0, 0, 0],
    signal: [10, 0, 10, 2, 8],
    background: [100, 80, 20, 20, 0],
  });
  const x = { feature: 0, values: [0, 1] };
  expect(purityGrid(root, [x, { feature: 1, values: [4, 5] }])).toEqual([0, 0.5, 0, 1]);
  expect(purityGrid(root, [x, { feature: 7, values: [0] }])).toEqual([0, expect.closeTo(1 / 1.2)]);
});

test.each([
  [false, [3, 3, 3, 4], 4],
  [true, [3, 2, 2, 2], 2],
])('the plots of a search follow its metric, minimised: %s', (minimised, records, best) => {
  const trials = [3, 2, 2.5, 4].map((score) => ({ settings: {}, score, minimised }));
  expect(bestSoFar(trials)).toEqual(records);
  const one = settingClasses(trials, undefined);
  expect(trialCells(trials, one, one)[0].score).toBe(best);
});

test("the heat map keeps each cell's best trial, and every trial has a cell", () => {
  const trials = range(20).map((index) => ({
    settings: { depth: 1 + (index % 2), rate: 2 ** -index },
    score: index,
  }));
  const [depths, rates] = ['depth', 'rate'].map((name) => settingClasses(trials, name));
  expect(trialCells(trials, depths, settingClasses(trials, undefined))).toEqual([
    { x: 0, y: 0, score: 18, count: 10 },
    { x: 1, y: 0, score: 19, count: 10 },
  ]);
  expect(new Set(trials.map(rates.indexOf))).toEqual(new Set(range(rates.names.length)));
});
