import { mean, range, sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { importancesOf, permutationLosses } from '../../../src-main/features/importance.ts';
import { verdictOf } from '../../../src-main/features/selectors/boruta.ts';
import { selectors } from '../../../src-main/features/selectors/index.ts';
import { extract, sampleFrame } from '../../../src-main/frames/sampling.ts';
import { designOf } from '../../../src-main/contract/design.ts';
import { quickBdt } from '../../../src-main/features/wrapper.ts';
import { fitDesign } from '../../../src-main/learners/fit.ts';
import { selectColumns } from '../../../src-main/frames/frame.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import {
  awkwardFrame,
  dice,
  frameOf,
  named,
  nonFinite,
  plantedFrame,
  quiet,
  randomLabels,
  select,
  subsetAuc,
} from './tables.ts';

const BRIEF = {
  boruta: { runs: 15, trees: 60 },
  rfe: { folds: 3 },
  annealing: { steps: 12, outer: 2, folds: 2 },
  genetic: { generations: 3, population: 5, outer: 2, folds: 2 },
};
const quick = designOf({ learner: 'quick', settings: {} });

function threeOfTwelve(events, seed = 1) {
  const { uniform, normal } = dice(seed);
  const labels = randomLabels(events, uniform);
  return frameOf(labels, {
    ...named('noise', 9, () => () => normal()),
    ...named('real', 3, () => (label) => normal() + label),
  });
}
const REAL = ['real0', 'real1', 'real2'];

describe.each(selectors.map(({ name }) => name))('%s', (name) => {
  test('is finite on awkward columns, and with more features than events', () => {
    for (const frame of [awkwardFrame(200), awkwardFrame(30, 40)]) {
      const selection = select(name, frame, BRIEF[name]);
      expect(nonFinite(selection)).toEqual([]);
      expect(new Set(selection.selected).size).toBe(selection.selected.length);
    }
  });

  test('keeps a lone feature that separates', () => {
    expect(select(name, selectColumns(awkwardFrame(200), [0]), BRIEF[name]).selected).toEqual(['good']);
  });

  test('gives the same answer again, whatever the scale of the weights', () => {
    const frame = threeOfTwelve(300);
    const scaled = { ...frame, weights: frame.weights.map((weight) => weight * 2 ** -30) };
    expect(select(name, scaled, BRIEF[name])).toEqual(select(name, frame, BRIEF[name]));
  });
});

test.each([
  ['auto', {}],
  ['probes', {}],
  ['cfs', {}],
  ['boruta', { trees: 100, runs: 20 }],
  ['rfe', {}],
  ['rfe', { model: 'fisher' }],
  ['annealing', { model: 'fisher', steps: 120, penalty: 0.003, outer: 0 }],
  ['genetic', { model: 'fisher', generations: 10, penalty: 0.003, outer: 0 }],
])('%s %o finds three real features among twelve', (name, settings) => {
  expect(select(name, threeOfTwelve(2000), settings).selected.toSorted()).toEqual(REAL);
});

test('auto keeps the pair, one of each group of copies, and no noise', () => {
  const { selected, pairs } = select('auto', plantedFrame({ events: 12_000, real: 5, width: 60 }));
  expect(selected.map((name) => name.split('_')[0]).sort()).toEqual([
    ...range(5).map((index) => `real${index}`),
    'xorA',
    'xorB',
  ]);
  expect(pairs).toHaveLength(1);
});

test('auto keeps every feature that separates, where events are too few to show that fewer will do', () => {
  const { uniform, normal } = dice(3);
  const labels = randomLabels(200, uniform);
  const size = Float32Array.from(labels, (label) => normal() + 3 * label);
  const frame = frameOf(
    labels,
    named('x', 8, () => size.map((value) => value + normal())),
  );
  expect(select('auto', frame).selected).toHaveLength(8);
  expect(select('auto', frame, { tolerance: 0.01 }).selected.length).toBeLessThan(8);
});

test.each(['auto', 'rfe'])(
  'the order of %s begins with its selection, and ends with what it dropped',
  (name) => {
    const { selected, plot } = select(name, threeOfTwelve(2000));
    expect(plot.order.slice(0, selected.length)).toEqual(selected);
    expect(new Set(plot.order).size).toBe(plot.steps[0].size);
  },
);

test('selecting among 2,000 noise features promises nothing, and delivers nothing', () => {
  const outcomes = range(25).map((seed) => {
    const { uniform } = dice(seed);
    const frame = frameOf(
      randomLabels(200, uniform),
      named('n', 2000, () => uniform),
    );
    const [train, heldOut] = [allRows(140), allRows(200).subarray(140)];
    const { selected } = select('probes', extract(frame, train), { bootstraps: 10, probes: 30 }, seed);
    const subset = selected.map((name) => Number(name.slice(1)));
    return subsetAuc(quickBdt(140), frame, subset, { train, heldOut }, seed);
  });
  expect(Math.abs(mean(outcomes) - 0.5)).toBeLessThan(0.05);
});

describe('on noise', () => {
  const { uniform } = dice(7);
  const noise = frameOf(
    randomLabels(300, uniform),
    named('n', 400, () => uniform),
  );

  test.each(['auto', 'rfe'])('the curve of %s stays at chance', (name) => {
    const { plot } = select(name, noise, { folds: 3 });
    expect(Math.abs(mean(plot.steps, (step) => step.auc.value) - 0.5)).toBeLessThan(0.08);
  });

  test('the outer estimate exposes a search', () => {
    const { outer } = select('annealing', noise, { model: 'fisher', steps: 200 }).plot;
    expect(outer.claimed.at(-1)).toBeGreaterThan(0.63);
    expect(Math.abs(outer.estimate.value - 0.5)).toBeLessThan(3 * outer.estimate.error);
  });
});

test('the merit of CFS is k r_cf / √(k + k(k - 1) r_ff)', () => {
  // Each feature's correlation with the class is 1/√5, and with another 1/5.
  const { plot } = select('cfs', threeOfTwelve(60_000));
  expect(plot.steps.at(-1).best).toBeCloseTo(3 / Math.sqrt(5) / Math.sqrt(3 + 6 / 5), 2);
});

describe('Boruta', () => {
  test('decides by the binomial tail', () => {
    // With 57 features, 2⁻¹³ is the first power of a half below 0.01/57.
    const verdicts = [
      [12, 12],
      [13, 13],
      [0, 12],
      [0, 13],
      [16, 17],
      [15, 17],
    ].map(([hits, runs]) => verdictOf(hits, runs, 0.01 / 57));
    expect(verdicts).toEqual(['tentative', 'confirmed', 'tentative', 'rejected', 'confirmed', 'tentative']);
  });

  test('a shift of a tenth of a deviation beats the shadows in 20,000 events', () => {
    const { uniform, normal } = dice(2);
    const frame = frameOf(randomLabels(20_000, uniform), {
      ...named('strong', 3, () => (label) => normal() + label / 2),
      ...named('weak', 3, () => (label) => normal() + label / 10),
      ...named('noise', 6, () => () => normal()),
    });
    const { features } = select('boruta', frame, { runs: 2, trees: 300 }).plot;
    const winners = features.filter(({ hits }) => hits === 2).map(({ name }) => name.slice(0, -1));
    expect(winners).toEqual(['strong', 'strong', 'strong', 'weak', 'weak', 'weak']);
  });

  test('useless features that are correlated with each other do not beat the shadows', () => {
    const { uniform, normal } = dice(4);
    const labels = randomLabels(4000, uniform);
    const common = Float32Array.from(labels, () => normal());
    const frame = frameOf(labels, {
      ...named('real', 2, () => (label) => normal() + label),
      ...named('noise', 8, () => common.map((value) => value + 0.3 * normal())),
    });
    const { selected } = select('boruta', frame, { runs: 12, trees: 200 });
    expect(selected.toSorted()).toEqual(['real0', 'real1']);
  });

  test('does not depend on the order of the columns', () => {
    const frame = threeOfTwelve(400);
    expect(select('boruta', selectColumns(frame, range(12).reverse()), BRIEF.boruta)).toEqual(
      select('boruta', frame, BRIEF.boruta),
    );
  });
});

test('copies hide each other’s importance until they are shuffled as one', () => {
  const { uniform, normal } = dice(8);
  const labels = randomLabels(3000, uniform);
  const x = Float32Array.from(labels, (label) => normal() + 1.5 * label);
  const frame = frameOf(labels, {
    noise: () => normal(),
    ...named('x', 2, () => x.map((value) => value + 0.1 * normal())),
  });
  const { classifier } = fitDesign(quickBdt(3000), frame, allRows(3000), quiet());
  const { features, groups } = importancesOf(classifier, quick, frame, quiet());
  expect(sum(features, ({ gain }) => gain.value)).toBeCloseTo(1, 9);
  expect(features[2].name).toBe('noise');
  expect(Math.abs(features[2].permutation.value)).toBeLessThan(3 * features[2].permutation.error);
  expect(groups.map((group) => group.features.toSorted())).toEqual([['x0', 'x1']]);
  // All that the model knows: the AUC of a shift of 1.5σ is 0.856.
  expect(groups[0].permutation.value).toBeCloseTo(0.35, 1);
  expect(groups[0].permutation.value).toBeGreaterThan(sum(features, ({ permutation }) => permutation.value));
});

test('walking only the trees that use a feature gives the loss of walking them all', () => {
  const frame = threeOfTwelve(600);
  const rows = allRows(600);
  const model = { learner: 'bdt', settings: { trees: 20, depth: 2, patience: 0, colsample: 0.2 } };
  const plain = fitDesign(designOf(model), frame, rows, quiet()).classifier;
  const wrapped = {
    predictor: {
      kind: 'ensemble',
      combines: 'margins',
      intercept: 0,
      members: [{ weight: 1, inputs: range(12), classifier: plain }],
    },
  };
  const [quickly, slowly] = [plain, wrapped].map((classifier) =>
    permutationLosses(
      classifier,
      frame,
      rows,
      range(12).map((column) => [column]),
      quiet(),
    ),
  );
  expect(quickly.map(({ value }) => value)).toEqual(slowly.map(({ value }) => expect.closeTo(value, 4)));
});

test('a subsample spares the rarer class', () => {
  const labels = Uint8Array.from({ length: 5000 }, (_, row) => row % 50 === 0);
  const { frame, notes } = sampleFrame(frameOf(labels, { x: (label) => label }), 1000, 1);
  expect([frame.rowCount, sum(frame.labels), sum(frame.columns[0].values())]).toEqual([1000, 100, 100]);
  expect(notes[0]).toContain('1,000 of the 5,000');
});

test('auto keeps a lone pair without its copies, and nothing beside it', () => {
  const { uniform, normal } = dice(9);
  const [a, b] = [0, 1].map(() => Float32Array.from({ length: 4000 }, () => normal()));
  const blurred = (values) => values.map((value) => value + 0.5 * normal());
  const columns = { a, b, likeA: blurred(a), likeB: blurred(b), ...named('noise', 30, () => uniform) };
  const labels = a.map((value, row) => value * b[row] > 0);
  expect(select('auto', frameOf(labels, columns)).selected.toSorted()).toEqual(['a', 'b']);
});
