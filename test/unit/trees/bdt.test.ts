import { group, least, mean, range, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { binnedColumns } from '../../../src-main/frames/binned.ts';
import { balancedSet } from '../../../src-main/learners/balance.ts';
import { allRows, filterRows } from '../../../src-main/numerics/rows.ts';
import { aucOf, fit, frameOf, toyFrame, treeMargins } from './toy.ts';
import { pathOf, slowBoost, slowTerms } from './twin.ts';

const fixed = { trees: 30, patience: 0 };
const unsampled = { subsample: 1, colsample: 1, patience: 0 };
const spread = (random) => Math.exp(2 * random()) * (random() < 0.1 ? -1 : 1);

const gather = (values, rows) => values.constructor.from(rows, (row) => values[row]);

function rowsOf(frame, rows, weights = gather(frame.weights, rows)) {
  const columns = frame.columns.map((column) => gather(column.values(), rows));
  return frameOf(columns, gather(frame.labels, rows), { weights, keys: gather(frame.keys, rows) });
}

test('all weights times 2^-30 give identical scores', () => {
  const frame = toyFrame(2000, { weight: spread });
  const scaled = { ...frame, weights: frame.weights.map((weight) => weight * 2 ** -30) };
  expect(treeMargins(fit('bdt', scaled).model, frame)).toEqual(treeMargins(fit('bdt', frame).model, frame));
});

test('one random cut falls on any edge of the bins, and many find the best', () => {
  // The classes part off the centre, as of two cuts with the same gain the lower is always taken.
  const values = Float32Array.from(range(1000));
  const frame = frameOf(
    [values],
    Uint8Array.from(values, (value) => Number(value >= 430)),
  );
  const stump = { ...unsampled, trees: 1, depth: 1, bins: 32, curvature: 0 };
  const cutOf = (cuts, seed) => fit('bdt', frame, { ...stump, cuts }, { seed }).model.trees[0].threshold[0];
  const drawn = range(300).map((seed) => cutOf(1, seed));
  expect(new Set(drawn)).toEqual(new Set(binnedColumns(frame, 32)[0].edges));
  expect(range(5).map((seed) => cutOf(255, seed))).toEqual(Array(5).fill(cutOf(0, 0)));
});

test('a weight of 0 equals a dropped row, also where the edges come from a sample', () => {
  const frame = toyFrame(50_000, { weight: (random) => Number(random() < 0.8) });
  const dropped = rowsOf(
    frame,
    filterRows(allRows(50_000), (row) => frame.weights[row] !== 0),
  );
  expect(fit('bdt', frame, { trees: 5 }).model).toEqual(fit('bdt', dropped, { trees: 5 }).model);
});

test('events added twice, with weights +1 and -1, barely change the model', () => {
  const frame = toyFrame(5000);
  const rows = Uint32Array.from([...range(4000), ...range(4000, 5000), ...range(4000, 5000)]);
  const doubled = rowsOf(
    frame,
    rows,
    Float64Array.from(rows, (_, position) => (position < 5000 ? 1 : -1)),
  );
  // They are of the wrong class, so that a learner that dropped the sign would suffer.
  for (let position = 4000; position < 6000; position++) doubled.labels[position] ^= 1;
  const test = toyFrame(5000, { seed: 2 });
  const scores = (train) =>
    treeMargins(fit('bdt', train, { trees: 150, depth: 3, ...unsampled }).model, test);
  const plain = scores(rowsOf(frame, allRows(4000)));
  const distance = (train) => mean(scores(train), (margin, row) => Math.abs(margin - plain[row]));
  expect(distance(doubled)).toBeLessThan(0.15);
  expect(distance({ ...doubled, weights: doubled.weights.map(Math.abs) })).toBeGreaterThan(0.4);
});

test('weights spanning 10^6 train to within 0.003 AUC of a float64 twin, over ten seeds', () => {
  const settings = { trees: 15, depth: 3, rate: 0.2, l2: 1, curvature: 1, bins: 32, ...unsampled };
  const test = toyFrame(5000, { seed: 99 });
  const differences = range(10).map((seed) => {
    const frame = toyFrame(2000, { seed, weight: (random) => 10 ** (6 * random()) });
    const twin = slowBoost(balancedSet(frame, allRows(2000)), binnedColumns(frame, 32), settings);
    return Math.abs(aucOf(fit('bdt', frame, settings, { seed }).model, test) - aucOf(twin, test));
  });
  expect(mean(differences)).toBeLessThan(0.003);
});

test('each split learns where missing values go, and they go low if training had none', () => {
  const values = range(200).map((row) => (row % 4 === 0 ? NaN : row));
  const margins = (labels, column = values) =>
    treeMargins(
      fit('bdt', frameOf([column], labels), { ...fixed, depth: 1 }).model,
      frameOf([[NaN, 10, 190]], [0, 0, 0]),
    );
  const [withHigh, , high] = margins(values.map((value) => Number(!(value < 100))));
  expect(withHigh).toBe(high);
  const [withLow, low] = margins(values.map((value) => Number(value >= 100)));
  expect(withLow).toBe(low);
  expect([...margins(values.map((value) => Number(Number.isNaN(value)))).map(Math.sign)]).toEqual([
    1, -1, -1,
  ]);
  const [unseen, lowest] = margins(
    range(200).map((row) => Number(row >= 100)),
    range(200),
  );
  expect(unseen).toBe(lowest);
});

test('early stopping waits out its patience, then sets the leaves of the best trees on every event and grows a third more', () => {
  const frame = toyFrame(2000);
  const reports = [];
  const { model, bestRound } = fit('bdt', frame, {}, { report: (progress) => reports.push(progress) });
  const curve = reports.flatMap(({ point }) => point ?? []);
  expect(curve.map(({ round }) => round)).toEqual(range(1, bestRound + 51));
  expect(least(curve, ({ validationLoss }) => validationLoss).round).toBe(bestRound);
  expect(curve.at(-1).trainLoss).toBeLessThan(curve.at(-1).validationLoss);
  expect(model.trees).toHaveLength(Math.floor((4 * bestRound) / 3));
  const columns = frame.columns.map((column) => column.values());
  const margins = new Float64Array(2000);
  for (const tree of model.trees) {
    const leaves = range(2000).map((row) => pathOf(tree, (feature) => columns[feature][row]).at(-1));
    for (const [leaf, rows] of group(range(2000), (row) => leaves[row])) {
      const terms = rows.map((row) => slowTerms.logistic(margins[row], frame.labels[row], 1));
      expect(tree.value[leaf]).toBeCloseTo(
        (0.05 * sum(terms, ({ g }) => g)) / (sum(terms, ({ h }) => h) + 1),
        5,
      );
      for (const row of rows) margins[row] += tree.value[leaf];
    }
    expect(tree.signal[0]).toBe(1000);
    expect(tree.gain.map((gain) => gain > 0)).toEqual(tree.feature.map((feature) => feature >= 0));
  }
  const fractions = reports.map(({ fraction }) => fraction);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

test("early stopping holds an event's candidates out together", () => {
  const events = toyFrame(400, { features: 8 });
  const noise = { ...events, columns: events.columns.slice(4) };
  const candidates = rowsOf(
    noise,
    allRows(2000).map((row) => row / 5),
  );
  expect(fit('bdt', candidates).bestRound).toBeLessThan(20);
  expect(fit('bdt', { ...candidates, keys: allRows(2000) }, { trees: 100 }).bestRound).toBeGreaterThan(90);
});

test('too few events to stop early are said to be, and still learned', () => {
  const frame = frameOf([range(8)], [0, 0, 0, 0, 1, 1, 1, 1]);
  const { model, bestRound, notes } = fit('bdt', frame);
  expect([bestRound, notes]).toEqual([undefined, [expect.stringContaining('too few events')]]);
  expect(aucOf(model, frame)).toBe(1);
});

test('without balancing, the margins start from the ratio of the classes', () => {
  const frame = frameOf(
    [range(100).fill(1)],
    range(100).map((row) => Number(row < 10)),
  );
  const { model } = fit('bdt', frame, { trees: 1, patience: 0, balance: 'none' });
  expect(treeMargins(model, frame)[0]).toBeCloseTo(Math.log(1 / 9), 5);
});

test('each kind of regularisation makes the trees smaller or their values closer to 0', () => {
  const frame = toyFrame(2000);
  const trees = (settings) => fit('bdt', frame, { ...fixed, ...settings }).model.trees;
  const nodes = (settings) => sum(trees(settings), ({ feature }) => feature.length);
  for (const settings of [{ gain: 5 }, { curvature: 20 }, { leaf: 80 }, { depth: 3 }]) {
    expect(nodes(settings)).toBeLessThan(nodes({}) / 2);
  }
  const largest = (settings) => Math.max(...trees(settings)[0].value);
  expect(largest({ l2: 1000 })).toBeLessThan(largest({}) / 3);
});

test('a split chooses among its share of the features, on its share of the events', () => {
  const frame = toyFrame(4000, { features: 4 });
  const roots = (settings) =>
    fit('bdt', frame, { ...unsampled, trees: 400, depth: 1, rate: 0.0001, ...settings }).model.trees;
  const shareOnBest = (colsample) => mean(roots({ colsample }), ({ feature }) => Number(feature[0] === 0));
  expect(shareOnBest(1)).toBe(1);
  expect(shareOnBest(0.5)).toBeCloseTo(0.5, 1);
  const gain = (subsample) => mean(roots({ subsample }), ({ gain }) => gain[0]);
  expect(gain(0.3) / gain(1)).toBeCloseTo(0.3, 1);
});
