import { describe, expect, test } from 'vitest';
import { componentsOf } from '../../src-main/features/components.ts';
import { correlationsOf } from '../../src-main/features/correlations.ts';
import { hasPeers, python } from '../support/peers.ts';
import { dice, frameOf, named, randomLabels } from '../unit/features/tables.ts';

function worstGap(ours, theirs) {
  const expected = theirs.flat();
  return Math.max(...ours.flat().map((value, at) => Math.abs(value - expected[at])));
}

/** Correlated columns of very different scales, some skewed and some with ties. */
function table(events, width, { weighted = false, missing = 0 } = {}) {
  const { uniform, normal } = dice(width);
  const labels = randomLabels(events, uniform);
  const factors = [0, 1, 2].map(() => Float64Array.from(labels, (label) => normal() + label));
  const shapes = [(x) => x, (x) => Math.exp(x / 2), Math.round, (x) => 1000 + x, (x) => -1e-6 * x];
  const columns = named('x', width, (index) => {
    const pull = 2 * uniform();
    return (_, row) =>
      index % 2 && uniform() < missing ? NaN : shapes[index % 5](pull * factors[index % 3][row] + normal());
  });
  const weights = Float64Array.from(labels, () => (weighted ? Math.exp(normal()) : 1));
  const frame = frameOf(labels, columns, { weights });
  return {
    frame,
    given: {
      columns: frame.columns.map((column) => [...column.values()]),
      weights: [...weights],
      labels: [...labels],
    },
  };
}

const PREAMBLE = `
import numpy as np, pandas as pd, scipy.stats
X, w, y = np.array(given['columns'], float), np.array(given['weights']), np.array(given['labels'])
def standardised(C): return C / np.sqrt(np.outer(np.diag(C), np.diag(C)))
R = standardised(np.cov(X, aweights=w))
`;

describe.skipIf(!hasPeers)('against NumPy and SciPy', () => {
  test('weighted Pearson, by class, and partial correlations', () => {
    const { frame, given } = table(30_000, 25, { weighted: true });
    const theirs = python(
      `${PREAMBLE}answer = [m.tolist() for m in (R, standardised(np.cov(X[:, y == 1], aweights=w[y == 1])), 2 * np.eye(len(R)) - standardised(np.linalg.inv(R)))]`,
      given,
    );
    const ours = [
      ['pearson', 'both'],
      ['pearson', 'signal'],
      ['partial', 'both'],
    ].map((choice) => correlationsOf(frame, ...choice).matrix);
    ours.forEach((matrix, index) => expect(worstGap(matrix, theirs[index])).toBeLessThan(1e-5));
  });

  test('Spearman, with ties', () => {
    const { frame, given } = table(30_000, 25);
    const theirs = python(`${PREAMBLE}answer = scipy.stats.spearmanr(X.T).statistic.tolist()`, given);
    expect(worstGap(correlationsOf(frame, 'spearman', 'both').matrix, theirs)).toBeLessThan(1e-5);
  });

  test.each(['pearson', 'spearman'])('%s, with missing values left out pair by pair', (method) => {
    const { frame, given } = table(3000, 12, { missing: 0.4 });
    const theirs = python(`${PREAMBLE}answer = pd.DataFrame(X.T).corr('${method}').values.tolist()`, given);
    expect(worstGap(correlationsOf(frame, method, 'both').matrix, theirs)).toBeLessThan(1e-5);
  });

  test.each([25, 600])('principal components of %i features', (width) => {
    const { frame, given } = table(2000, width, { weighted: true });
    const [variances, loadings] = python(
      `${PREAMBLE}
values, vectors = np.linalg.eigh(R)
values, vectors = values[::-1][:20], vectors.T[::-1][:20]
signs = np.sign(vectors[range(20), np.abs(vectors).argmax(1)])
answer = [values.tolist(), (vectors * (signs * np.sqrt(values))[:, None]).tolist()]`,
      given,
    );
    const ours = componentsOf(frame, 1);
    expect(worstGap(ours.variances.slice(0, 20), variances)).toBeLessThan(1e-5);
    expect(worstGap(ours.loadings, loadings)).toBeLessThan(1e-5);
  });
});
