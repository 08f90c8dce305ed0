import { range } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unpackCorrelations } from '../../../src-main/contract/packed-correlations.ts';
import { packCorrelations } from '../../../src-main/engine/data/views.ts';
import { clustersOf, edgesOf } from '../../../src-renderer/screens/features/structure/graph.ts';
import { dice } from './tables.ts';

test('the edges that are drawn give the clusters of all the pairs, at any threshold', () => {
  fc.assert(
    fc.property(
      fc.nat(),
      fc.integer({ min: 1, max: 60 }),
      fc.double({ min: 0, max: 1, noNaN: true }),
      (seed, count, threshold) => {
        // Tight clumps, whose members are all each other's strongest partners.
        const { uniform } = dice(seed);
        const places = range(count).map((node) => (node % 4) ** 2 + uniform() / 5);
        const matrix = places.map((a) => places.map((b) => -Math.exp(-Math.abs(a - b) / 4)));
        const every = range(count).flatMap((a) => range(a).map((b) => ({ a, b, correlation: matrix[a][b] })));
        const clusters = (edges) =>
          clustersOf(
            count,
            edges.filter(({ correlation }) => Math.abs(correlation) > threshold),
          );
        expect(clusters(edgesOf(matrix))).toEqual(clusters(every));
      },
    ),
  );
});

test("each feature's six strongest correlations are among the edges", () => {
  const { uniform } = dice(3);
  const halves = range(30).map(() => range(30).map(() => uniform() - 0.5));
  const matrix = halves.map((row, a) => row.map((half, b) => (a === b ? 1 : half + halves[b][a])));
  const drawn = edgesOf(matrix).flatMap(({ a, b }) => [`${a} ${b}`, `${b} ${a}`]);
  const strongest = matrix.flatMap((row, a) =>
    range(30)
      .sort((b, c) => Math.abs(row[c]) - Math.abs(row[b]))
      .slice(1, 7)
      .map((b) => `${a} ${b}`),
  );
  expect(drawn).toEqual(expect.arrayContaining(strongest));
});

test('a matrix reaches the window to four decimals, differences of correlations included', async () => {
  const matrix = [
    [1, -0.123456, 2],
    [-0.123456, 0, -2],
    [2, -2, 0.99996],
  ];
  const rest = { names: ['a', 'b', 'c'], order: [2, 0, 1], notes: [] };
  expect(await unpackCorrelations(packCorrelations({ ...rest, matrix }))).toEqual({
    ...rest,
    matrix: [
      [1, -0.1235, 2],
      [-0.1235, 0, -2],
      [2, -2, 1],
    ],
  });
});
