import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { crossProducts, project } from '../../../src-main/kernels/matrix.ts';
import { setThreads } from '../../../src-main/kernels/threads.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';

function noise(count, events, name) {
  const random = randomStream(1, name);
  return Array.from({ length: count }, () => Float32Array.from({ length: events }, () => 2 * random() - 1));
}

const largestGap = (a, b) => a.reduce((gap, value, i) => Math.max(gap, Math.abs(value - b[i])), 0);

const slowProducts = (left, right, weights) =>
  left.flatMap((a) => right.map((b) => a.reduce((sum, value, i) => sum + value * b[i] * weights[i], 0)));

afterEach(() => setThreads());

test('cross products match plain sums at any shape', () => {
  const size = fc.integer({ min: 1, max: 70 });
  fc.assert(
    fc.property(size, size, fc.nat(1200), (height, width, events) => {
      const [left, right] = [noise(height, events, 'left'), noise(width, events, 'right')];
      const [weights] = noise(1, events, 'weights');
      const expected = slowProducts(left, right, weights);
      expect(largestGap(crossProducts(left, { right, weights }), expected)).toBeLessThan(1e-4);
    }),
    { seed: 1, numRuns: 15 },
  );
});

test('a symmetric product spans several panels', () => {
  const columns = noise(333, 40, 'wide');
  const expected = slowProducts(columns, columns, new Float32Array(40).fill(1));
  expect(largestGap(crossProducts(columns), expected)).toBeLessThan(1e-4);
});

test('the thread count changes nothing', () => {
  const columns = noise(20, 30_000, 'long');
  setThreads(1);
  const alone = crossProducts(columns);
  setThreads(3);
  expect(crossProducts(columns)).toEqual(alone);
});

test('a projection is the matrix times each event', () => {
  const inputs = noise(9, 2500, 'inputs');
  const matrix = noise(11, 9, 'matrix').map((row) => [...row]);
  for (const [row, output] of project(matrix, inputs).entries()) {
    const expected = output.map((_, i) =>
      matrix[row].reduce((sum, value, j) => sum + value * inputs[j][i], 0),
    );
    expect(largestGap(output, expected)).toBeLessThan(1e-5);
  }
});

test('columns of different lengths are refused', () => {
  expect(() => crossProducts([new Float32Array(3), new Float32Array(4)])).toThrow('columns of one length');
});
