import { describe, expect, test } from 'vitest';
import { cutIndex, reportAt } from '../../src-main/statistics/cuts.ts';
import { sampleScales } from '../../src-main/metrics/cut-table.ts';
import { measure } from '../../src-main/metrics/performance.ts';
import { rankEvents } from '../../src-main/metrics/scored.ts';
import { kolmogorovSmirnov, kolmogorovTail } from '../../src-main/metrics/two-sample.ts';
import { hasPeers, python } from '../support/peers.ts';
import { gaussianScores } from '../support/scored.ts';

const within = (values) => values.map((value) => expect.closeTo(value, 9));

describe.skipIf(!hasPeers)('against scikit-learn and SciPy', () => {
  test('weighted metrics, with tied scores', () => {
    const events = gaussianScores(3000, 1, { spread: 1 });
    events.margins = events.margins.map((margin) => Math.round(50 * margin) / 50);
    const options = {
      scales: sampleScales([{ name: 'a' }], events),
      marginRange: { low: -3, high: 3 },
      seed: 1,
    };
    const ours = measure(events, options).performance;
    const half = cutIndex(ours.cuts, 0.5);
    const { signal, background, accuracy } = reportAt(ours.cuts, half, 'weight');
    const theirs = python(
      `
import numpy as np
from scipy import stats
from sklearn import metrics as m
x, y, w = map(np.array, given)
guess = x >= 0
fpr, tpr, _ = m.roc_curve(y, x, sample_weight=w, drop_intermediate=False)
precision, recall, f1, _ = m.precision_recall_fscore_support(y, guess, sample_weight=w)
answer = [m.roc_auc_score(y, x, sample_weight=w), m.average_precision_score(y, x, sample_weight=w),
          m.accuracy_score(y, guess), m.accuracy_score(y, guess, sample_weight=w),
          m.balanced_accuracy_score(y, guess, sample_weight=w), *precision, *recall, *f1,
          *[tpr[fpr <= rate][-1] for rate in (0.001, 0.01, 0.1, 0.3)],
          *stats.binomtest(int((guess == y).sum()), len(y)).proportion_ci(method="wilson")]`,
      [[...events.margins], [...events.labels], [...events.weights]],
    );
    expect([
      ours.auc,
      ours.averagePrecision,
      ours.accuracy,
      accuracy,
      ours.balancedAccuracy,
      ...['precision', 'recall', 'f1'].flatMap((figure) => [background[figure], signal[figure]]),
      ...ours.efficiencies.map(({ efficiency }) => efficiency),
      ...reportAt(ours.cuts, half, 'rows').accuracyInterval,
    ]).toEqual(within(theirs));
  });

  test('the Kolmogorov-Smirnov distance and its limiting distribution', () => {
    const [first, second] = [gaussianScores(800, 1), gaussianScores(500, 2, { gap: 1.3 })];
    const signalOf = ({ margins, labels }) => [...margins].filter((_, row) => labels[row] === 1);
    const points = [0.1, 0.17, 0.2, 0.3, 0.5, 1, 2, 4];
    const theirs = python(
      `
from scipy import stats
a, b, points = given
d = stats.ks_2samp(a, b).statistic
answer = [d, stats.kstwobign.sf(d * (len(a) * len(b) / (len(a) + len(b))) ** 0.5), *stats.kstwobign.sf(points)]`,
      [signalOf(first), signalOf(second), points],
    );
    const { distance, p } = kolmogorovSmirnov(rankEvents(first), 1, rankEvents(second), 1);
    expect([distance, p, ...points.map(kolmogorovTail)]).toEqual(within(theirs));
  });
});
