import { deviation, mean, median, range, shuffler, sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { beatsProbes, MEASURES } from '../../../src-main/contract/runs/features/ranking.ts';
import { screenPairs } from '../../../src-main/features/pairs.ts';
import { DEFAULT_RANKING, rankFeatures } from '../../../src-main/features/ranking.ts';
import { everyEvent } from '../../../src-main/features/table.ts';
import { setThreads } from '../../../src-main/kernels/threads.ts';
import {
  awkwardFrame,
  dice,
  frameOf,
  named,
  nonFinite,
  plantedFrame,
  quiet,
  randomLabels,
} from './tables.ts';

const rank = (frame, options = {}, seed = 1) =>
  rankFeatures(everyEvent(frame), { ...DEFAULT_RANKING, ...options }, quiet(seed)).features;
const pairsOf = (frame) => screenPairs(everyEvent(frame), quiet().report).pairs;

/** The textbook definitions, on each class's shares of the levels. */
function slowScore(measure, levels, labels, weights) {
  const cells = [0, 1].map(() => range(4).map(() => 0));
  levels.forEach((level, row) => (cells[labels[row]][level] += weights[row]));
  const [b, s] = cells
    .map((row) => row.map((cell) => Math.max(cell, 0)))
    .map((row) => row.map((cell) => cell / sum(row)));
  const left = (impurity) => sum(range(4), (i) => ((s[i] + b[i]) / 2) * impurity(s[i] / (s[i] + b[i])));
  if (measure === 'gain') return 1 - left((p) => -sum([p, 1 - p], (q) => q * Math.log2(q)));
  if (measure === 'gini') return 0.5 - left((p) => 2 * p * (1 - p));
  if (measure === 'separation') return sum(range(4), (i) => (s[i] - b[i]) ** 2 / (s[i] + b[i])) / 2;
  const area = sum(range(4), (i) => s[i] * (sum(b.slice(0, i)) + b[i] / 2));
  return Math.max(area, 1 - area);
}

describe('ranking', () => {
  const { uniform, normal } = dice(1);
  const labels = randomLabels(3000, uniform, 0.3);
  const levels = [...labels].map((label) => Math.floor(4 * uniform() ** (label ? 0.6 : 1)));
  const weights = Float64Array.from(labels, () => Math.exp(normal() / 2) * (uniform() < 0.1 ? -1 : 1));
  const weighted = frameOf(labels, { x: levels }, { weights });

  test.each(MEASURES)('%s matches a true bootstrap of signed weights', (measure) => {
    const scores = range(600).map(() => {
      const drawn = new Float64Array(labels.length);
      for (let draw = 0; draw < labels.length; draw++) drawn[Math.floor(uniform() * labels.length)]++;
      return slowScore(
        measure,
        levels,
        labels,
        drawn.map((times, row) => times * weights[row]),
      );
    });
    const [{ score, low, high }] = rank(weighted, { measure, bootstraps: 4000 });
    const sd = deviation(scores);
    expect(Math.abs(score - median(scores))).toBeLessThan(0.2 * sd);
    expect((high - low) / 3.92 / sd).toBeCloseTo(1, 0.7);
  });

  test('probes are distributed as real shuffles of the column', () => {
    const shuffle = shuffler(uniform);
    const shuffled = rank(
      frameOf(
        labels,
        named('s', 600, () => shuffle([...levels])),
        { weights },
      ),
      { probes: 30 },
    );
    const scores = shuffled.map(({ score }) => score);
    const [{ probes }] = rank(weighted, { probes: 1000 });
    expect(probes.mean / mean(scores)).toBeCloseTo(1, 0.6);
    expect(probes.sd / deviation(scores)).toBeCloseTo(1, 0.4);
  });

  test.each([
    [300, 0],
    [5000, 0],
    [5000, 1],
  ])(
    'of 150 noise columns on %i events (log-weights of σ %i), 1σ lets some 25 through and 3σ a few',
    (events, sigma) => {
      const passed = range(6).map((seed) => {
        const { uniform, normal } = dice(seed);
        const labels = randomLabels(events, uniform);
        const noise = named('n', 150, (index) =>
          index % 2 ? normal : () => Math.floor(uniform() * (2 + index)),
        );
        const features = rank(
          frameOf(labels, noise, { weights: Float64Array.from(labels, () => Math.exp(sigma * normal())) }),
          {},
          seed,
        );
        return [1, 3].map((sigmas) => features.filter((feature) => beatsProbes(feature, sigmas)).length);
      });
      expect(mean(passed, ([loose]) => loose)).toBeGreaterThan(16);
      expect(mean(passed, ([loose]) => loose)).toBeLessThan(30);
      // About 2 pass on average, so chance alone takes a few tables in a hundred past 5.
      expect(mean(passed, ([, tight]) => tight)).toBeLessThan(3.5);
      expect(passed.filter(([, tight]) => tight > 5).length).toBeLessThanOrEqual(1);
    },
  );

  test('scaled weights, a dropped weightless row, the threads and the other columns change nothing', () => {
    const expected = rank(weighted);
    expect(rank({ ...weighted, weights: weights.map((weight) => weight * 2 ** -30) })).toEqual(expected);
    expect(
      rank(frameOf([...labels, 1], { x: [...levels, 3] }, { weights: Float64Array.of(...weights, 0) })),
    ).toEqual(expected);
    setThreads(1);
    expect(rank(frameOf(labels, { first: () => normal(), x: levels }, { weights }))[0]).toEqual(expected[0]);
    setThreads();
  });

  test('a feature that is missing in one class separates, and a rare value is not lost', () => {
    const features = rank(
      frameOf(labels, {
        absent: (label) => (label ? NaN : 1),
        rare: (label) => Number(label && uniform() < 0.05),
      }),
    );
    expect(features[0]).toMatchObject({ name: 'absent', score: expect.closeTo(1, 5) });
    expect(beatsProbes(features[1], 3)).toBe(true);
  });

  test.each(MEASURES)('%s is finite on awkward columns, and never keeps a constant', (measure) => {
    for (const events of [4, 30, 400]) {
      const features = rank(awkwardFrame(events, 40), { measure });
      expect(nonFinite(features)).toEqual([]);
      expect(
        features.filter((one) => ['constant', 'empty'].includes(one.name) && beatsProbes(one, 0)),
      ).toEqual([]);
    }
  });
});

describe('the screen of pairs', () => {
  test.each([1, 2, 3])('finds the planted pair, and nothing else', (seed) => {
    const pairs = pairsOf(plantedFrame({ events: 3000, real: 5, width: 100, seed }));
    expect(pairs.map(({ features }) => features)).toEqual([['xorA', 'xorB']]);
    // One bit less the entropy of a coin of 0.68.
    expect(pairs[0].together).toBeCloseTo(0.096, 1.3);
  });

  test('finds nothing in noise, with few events or with weights that follow a feature', () => {
    const { uniform, normal } = dice(4);
    const noise = (count) => named('n', count, () => () => normal());
    expect(pairsOf(frameOf(randomLabels(200, uniform), noise(600)))).toEqual([]);
    const labels = randomLabels(6000, uniform, 0.2);
    const slice = Float32Array.from(labels, () => normal());
    const weights = Float64Array.from(slice, (value) => Math.exp(1.2 * value));
    expect(pairsOf(frameOf(labels, { slice, ...noise(150) }, { weights }))).toEqual([]);
  });

  test('copes with one feature, and with awkward ones', () => {
    expect(pairsOf(frameOf([0, 1, 0, 1], { x: [1, 2, 3, 4] }))).toEqual([]);
    expect(nonFinite(pairsOf(awkwardFrame(400)))).toEqual([]);
  });
});
