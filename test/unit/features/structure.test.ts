import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { prune } from '../../../src-main/statistics/pruning.ts';
import { CORRELATION_METHODS, POPULATIONS } from '../../../src-main/contract/runs/features/structure.ts';
import { componentsOf } from '../../../src-main/features/components.ts';
import { correlationsOf } from '../../../src-main/features/correlations.ts';
import { redundancyOf } from '../../../src-main/features/redundancy.ts';
import { clusterTree, cutTree } from '../../../src-main/numerics/clustering.ts';
import { principalAxes } from '../../../src-main/features/principal-axes.ts';
import { dot } from '../../../src-main/statistics/dot.ts';
import { awkwardFrame, dice, frameOf, named, nonFinite, quiet, randomLabels } from './tables.ts';

function slowCorrelation(method, x, y, weights) {
  const rows = range(x.length).filter((row) => !Number.isNaN(x[row] + y[row]));
  const average = (of) => sum(rows, (row) => weights[row] * of(row)) / sum(rows, (row) => weights[row]);
  const ranks = (values) => [...values].map((value) => average((row) => Math.sign(value - values[row])));
  const [a, b] = [x, y]
    .map((values) => (method === 'spearman' ? ranks(values) : [...values]))
    .map((values) => values.map((value) => value - average((row) => values[row])));
  return (
    average((row) => a[row] * b[row]) /
    Math.sqrt(average((row) => a[row] ** 2) * average((row) => b[row] ** 2))
  );
}

describe('correlations', () => {
  test.each(['pearson', 'spearman'])(
    '%s matches its definition, with weights, ties and missing values',
    (method) => {
      fc.assert(
        fc.property(fc.nat(), fc.integer({ min: 60, max: 300 }), (seed, events) => {
          const { uniform, normal } = dice(seed);
          const labels = randomLabels(events, uniform);
          const common = [...labels].map(() => normal());
          const gappy = (share, shape) => (_, row) =>
            uniform() < share ? NaN : shape(common[row] + normal());
          const weights = Float64Array.from(labels, () => (uniform() < 0.05 ? -0.2 : 0.2 + uniform()));
          const columns = {
            a: gappy(0, Math.exp),
            b: gappy(0.3, Math.round),
            c: gappy(0.2, (x) => 1e4 - x),
            d: gappy(0, Math.abs),
          };
          const frame = frameOf(labels, columns, { weights });
          const { matrix } = correlationsOf(frame, method, 'both');
          frame.columns.forEach((x, i) =>
            frame.columns.forEach((y, j) =>
              expect(matrix[i][j]).toBeCloseTo(slowCorrelation(method, x.values(), y.values(), weights), 5),
            ),
          );
        }),
        { numRuns: 8 },
      );
    },
  );

  const { uniform, normal } = dice(2);
  const labels = randomLabels(20_000, uniform);

  test('pooling invents a correlation that neither class has', () => {
    const frame = frameOf(
      labels,
      named('x', 2, () => (label) => normal() + 2 * label),
    );
    const among = (population) => correlationsOf(frame, 'pearson', population).matrix[0][1];
    expect(among('both')).toBeCloseTo(0.5, 1);
    expect(among('signal')).toBeCloseTo(0, 1);
    expect(among('difference')).toBeCloseTo(among('signal') - among('background'), 12);
  });

  test('the ends of a chain have no partial correlation, and correlated features end up adjacent', () => {
    const a = [...labels].map(() => normal());
    const b = a.map((value) => value + normal());
    const frame = frameOf(labels, { a, apart: () => normal(), c: b.map((value) => value + normal()), b });
    const { matrix, notes } = correlationsOf(frame, 'partial', 'both');
    expect([matrix[0][2], matrix[0][3]]).toEqual([expect.closeTo(0, 1), expect.closeTo(0.5, 1)]);
    expect(notes).toEqual([]);
    expect(correlationsOf(frame, 'pearson', 'both').order.join('')).toMatch(/032|230/);
  });

  test.each(CORRELATION_METHODS)(
    '%s stays within ±1 on awkward columns and with more features than events',
    (method) => {
      for (const frame of [awkwardFrame(400), awkwardFrame(12, 60)]) {
        for (const among of POPULATIONS) {
          const { matrix, order } = correlationsOf(frame, method, among);
          expect(matrix.flat().every((value) => Math.abs(value) <= (among === 'difference' ? 2 : 1))).toBe(
            true,
          );
          expect(order.toSorted((a, b) => a - b)).toEqual(range(frame.columns.length));
        }
        expect(correlationsOf(frame, method, 'both').matrix[0][2]).toBeGreaterThan(
          method === 'partial' ? 0 : 0.9999,
        );
      }
    },
  );

  test('an absent class is named', () => {
    expect(() => correlationsOf(frameOf([0, 0, 0], { x: [1, 2, 3] }), 'pearson', 'signal')).toThrow(
      /two signal events/,
    );
  });
});

describe('principal components', () => {
  test('the scores have their components’ variances, and the loadings rebuild the correlations', () => {
    const { uniform, normal } = dice(3);
    const labels = randomLabels(900, uniform);
    const frame = frameOf(
      labels,
      named('x', 4, (index) => (label) => 50 + 10 ** index * (normal() + index * label)),
    );
    const { variances, loadings, events, total } = componentsOf(frame, 1);
    const { matrix } = correlationsOf(frame, 'pearson', 'both');
    expect(sum(variances)).toBeCloseTo(total, 9);
    expect(sum(loadings, (loading) => loading[1] * loading[3])).toBeCloseTo(matrix[1][3], 9);
    variances.forEach((variance, index) =>
      expect(sum(events, ({ scores }) => scores[index] ** 2) / 900).toBeCloseTo(variance, 4),
    );
  });

  test('the leading axes of a wide matrix are eigenvectors, repeated eigenvalues included', () => {
    const matrix = range(450).map((a) => range(450).map((b) => (a === b ? 1 : a % 3 === b % 3 ? 0.5 : 0)));
    const { values, vectors } = principalAxes(matrix);
    expect(values.slice(0, 4)).toEqual([75.5, 75.5, 75.5, 0.5].map((value) => expect.closeTo(value, 6)));
    for (const index of [0, 2, 40]) {
      matrix.forEach((row, at) =>
        expect(dot(row, vectors[index])).toBeCloseTo(values[index] * vectors[index][at], 6),
      );
    }
  });

  test('are finite on awkward columns, and refused for constants alone', () => {
    expect(nonFinite([componentsOf(awkwardFrame(400), 1), componentsOf(awkwardFrame(12, 60), 1)])).toEqual(
      [],
    );
    expect(() => componentsOf(frameOf([0, 1], { x: [1, 1] }), 1)).toThrow(/constant/);
  });
});

test('average linkage joins points on a line at their mean distances', () => {
  const points = [10, 0, 12, 1, 4];
  const tree = clusterTree(points.length, (a, b) => Math.abs(points[a] - points[b]));
  expect(tree.height).toBeCloseTo(11 - 5 / 3, 12);
  expect(
    cutTree(tree, 3)
      .map((group) => group.toSorted().join(''))
      .sort(),
  ).toEqual(['02', '13', '4']);
  expect(cutTree(tree, 3.5)).toHaveLength(2);
});

describe('pruning', () => {
  const { uniform, normal } = dice(5);
  const labels = randomLabels(5000, uniform);
  const best = Float32Array.from(labels, (label) => normal() + 2 * label);
  const frame = frameOf(labels, {
    blurred: best.map((value) => 0.35 * normal() - value),
    best,
    twin: best,
    monotone: best.map((value) => Math.exp(3 * (value + 0.3 * normal()))),
    constant: () => 3,
    empty: () => NaN,
    flag: (label) => (label && uniform() < 0.3 ? NaN : 1),
    seldom: best.map((value) => (uniform() < 0.01 ? value : NaN)),
  });
  const redundancy = redundancyOf(frame, quiet());

  test('names the reason and the stand-in of each dropped feature', () => {
    const { kept, dropped } = prune(redundancy, { pearson: 0.95, spearman: 0.95 });
    expect(kept).toEqual(['best', 'flag', 'seldom']);
    expect(dropped.map(({ name, reason, standIn }) => [name, reason, standIn])).toEqual([
      ['constant', 'constant', null],
      ['empty', 'constant', null],
      ['twin', 'duplicate', 'best'],
      ['blurred', 'pearson', 'best'],
      ['monotone', 'spearman', 'best'],
    ]);
  });

  test('at any thresholds, each feature is kept or has a kept stand-in', () => {
    const threshold = fc.double({ min: 0.5, max: 1, noNaN: true });
    fc.assert(
      fc.property(threshold, threshold, (pearson, spearman) => {
        const { kept, dropped } = prune(redundancy, { pearson, spearman });
        expect(kept.length + dropped.length).toBe(frame.columns.length);
        for (const { reason, standIn } of dropped)
          expect(reason === 'constant' || kept.includes(standIn)).toBe(true);
      }),
    );
  });
});
