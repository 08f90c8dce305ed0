import { range } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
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
