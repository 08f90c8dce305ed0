// The short cuts that only a table of many features takes.
import { range, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { partialCorrelations } from '../../../src-main/features/partial.ts';
import { fitLinear } from '../../../src-main/learners/linear/newton.ts';
import { ridgedSolver } from '../../../src-main/learners/linear/solve.ts';
import { selectColumns } from '../../../src-main/frames/frame.ts';
import { aucOf, fit, gaussians } from '../../support/toy-frames.ts';

const SIZE = 130;
/** Of a chain, in which each variable depends only on the one before. */
const chain = range(SIZE).map((i) => range(SIZE).map((j) => 0.6 ** Math.abs(i - j)));

test('a system of several panels is solved, and one that is not positive definite refused', () => {
  const vector = range(SIZE).map(Math.sin);
  const solution = ridgedSolver(new Float64Array(chain.flat()), 0)(vector);
  chain.forEach((row, i) => expect(sum(row, (value, j) => value * solution[j])).toBeCloseTo(vector[i], 4));
  expect(ridgedSolver(new Float64Array(chain.flat()).with(-1, 0.3), 0)).toBeNull();
});

test('in a chain, only neighbours have a partial correlation', () => {
  const { matrix } = partialCorrelations(chain, 1e6);
  for (const i of range(2, SIZE - 1)) {
    expect(matrix[i][i - 1]).toBeCloseTo(0.6 / (1 + 0.6 ** 2), 5);
    expect(Math.max(...matrix[i].slice(0, i - 1).map(Math.abs))).toBeLessThan(1e-5);
  }
});

test.each([0.1, 0.6])(
  'logistic regression that reuses its Hessian ends where the slope is 0 (shift %f)',
  (shift) => {
    const { columns, labels, weights } = gaussians(1500, 'wide', { shifts: range(SIZE).map(() => shift) });
    const inputs = columns.map((column) => column.values());
    const { coefficients, intercept } = fitLinear('logistic', { inputs, labels, weights }, 1);
    const errors = Array.from(labels, (label, event) => {
      const margin = intercept + sum(inputs, (values, input) => values[event] * coefficients[input]);
      return 1 / (1 + Math.exp(-margin)) - label;
    });
    const slopes = inputs.map(
      (values, input) => sum(errors, (error, event) => error * values[event]) + coefficients[input],
    );
    expect(Math.max(...slopes.map(Math.abs))).toBeLessThan(0.05);
  },
);

test('cuts among many features do as well as on the real ones alone', () => {
  const real = [17, 64, 101];
  const shifts = range(SIZE).map((feature) => (real.includes(feature) ? (-1) ** feature : 0));
  const [train, fresh] = ['train', 'fresh'].map((name) => gaussians(4000, name, { shifts }));
  const fitted = fit('cuts', train);
  const alone = aucOf(fit('cuts', selectColumns(train, real)), selectColumns(fresh, real));
  expect(aucOf(fitted, fresh)).toBeGreaterThan(alone - 0.01);
  expect(fitted.cutSets[10].cuts.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['x17', 'x64', 'x101']),
  );
});
