import { describe, expect, test } from 'vitest';
import { scoreOf } from '../../../src-main/statistics/scores.ts';
import { balancedSet, withSignalWeights } from '../../../src-main/learners/balance.ts';
import { unpack } from '../../../src-main/models/predictors.ts';
import { margins } from '../../../src-main/models/score.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { magic } from '../../support/public-frames.ts';
import { hasRealData } from '../../support/real-data.ts';
import { aucOf, fit, gaussians, takeRows } from '../../support/toy-frames.ts';
import { foldScore, repeatedFolds } from '../../support/folds.ts';
import { scoreRows } from '../../support/scored.ts';

const rare = gaussians(5000, 'rare', { signalEvery: 10 });
const fresh = gaussians(4000, 'fresh');
const stored = ({ predictor }) => unpack(predictor.votes);

function flipped(frame) {
  const random = randomStream(1, 'flips');
  return { ...frame, labels: frame.labels.map((label) => (random() < 0.2 ? 1 - label : label)) };
}

test('without balancing, the mean score is the share of signal', () => {
  const scores = margins(fit('logistic', rare, { balance: 'none' }).classifier, rare).map(scoreOf);
  expect(scores.reduce((sum, score) => sum + score) / 5000).toBeCloseTo(0.1, 4);
});

test('down-sampling keeps all of the rare class and as many of the other', () => {
  const votes = stored(fit('knn', rare, { balance: 'downsample' }).classifier);
  expect([votes.length, votes.filter((vote) => vote > 0).length]).toEqual([1000, 500]);
});

test('signal samples can be given equal weight', () => {
  const samples = Uint16Array.from(rare.labels, (label, row) => (label ? 1 + Number(row < 500) : 0));
  const frame = { ...rare, samples, weights: Float64Array.from(samples, (sample) => [1, 3, 1e-4][sample]) };
  const { weights } = balancedSet(withSignalWeights(frame, { signals: 'equal' }), allRows(5000));
  const totals = [0, 1, 2].map((sample) =>
    weights.reduce((sum, weight, row) => sum + (samples[row] === sample ? weight : 0), 0),
  );
  [2500, 1250, 1250].forEach((expected, sample) => expect(totals[sample]).toBeCloseTo(expected, 6));
  expect(fit('fisher', frame, { signals: 'equal' }).coefficients).not.toEqual(
    fit('fisher', frame).coefficients,
  );
});

test.each(['downsampled', 'cv'])('%s bagging steadies a deep tree', (ensemble) => {
  const deep = { depth: 12, leaf: 1 };
  expect(aucOf(fit('tree', rare, { ...deep, ensemble, members: 10 }), fresh)).toBeGreaterThan(
    aucOf(fit('tree', rare, deep), fresh) + 0.03,
  );
});

describe('the k-fold model', () => {
  const ids = BigInt64Array.from(allRows(3000), (row) => 2n ** 62n + BigInt(row));
  const noise = { ...gaussians(3000, 'noise', { shifts: [0, 0, 0] }), eventIds: () => ids };

  test('scores each event with a member that never saw it', () => {
    expect(aucOf(fit('knn', noise, { k: 1 }), noise)).toBe(1);
    expect(Math.abs(aucOf(fit('knn', noise, { k: 1, ensemble: 'kfold' }), noise) - 0.5)).toBeLessThan(0.04);
  });

  test('needs an event ID that gives more than one fold', () => {
    expect(() => fit('fisher', rare, { ensemble: 'kfold' })).toThrow(/event ID/);
    const tens = { ...noise, eventIds: () => ids.map((_, row) => 10n * BigInt(row)) };
    expect(() => fit('fisher', tens, { ensemble: 'kfold' })).toThrow(
      /unevenly into 5 folds.* 0\.0% .*members to 3/,
    );
  });
});

describe('the label filters', () => {
  const clean = gaussians(3000, 'clean', { shifts: [3, -2, 0] });
  const noisy = flipped(clean);

  test('remove the flipped labels, consensus more warily than majority, and show them', () => {
    const [majority, consensus] = ['majority', 'consensus'].map(
      (filter) => fit('fisher', noisy, { filter }).filtered,
    );
    const removed = ({ signal, background }) => signal.removed + background.removed;
    expect(removed(consensus)).toBeGreaterThan(500);
    expect(removed(consensus)).toBeLessThan(removed(majority));
    expect(removed(majority)).toBeLessThan(720);
    const { events } = majority;
    expect(
      events.filter(({ entry, signal }) => Number(signal) !== clean.labels[entry]).length,
    ).toBeGreaterThan(195);
    expect(events[0].values).toEqual(clean.columns.map((column) => column.values()[events[0].entry]));
  });

  test('see only the training rows', () => {
    const within = fit('fisher', noisy, { filter: 'majority' }, { rows: allRows(2000) });
    expect(within.filtered.signal.of + within.filtered.background.of).toBe(2000);
    expect(within.filtered.events.every(({ entry }) => entry < 2000)).toBe(true);
  });

  test('refuse a handful of events', () => {
    expect(() => fit('fisher', takeRows(clean, allRows(6)), { filter: 'majority' })).toThrow(
      /at least 5 training events/,
    );
  });

  test.skipIf(!hasRealData).each(['tree', 'knn'])(
    'help %s on MAGIC with a fifth of the labels flipped',
    (learner) => {
      const frame = magic();
      const [{ train, heldOut }] = repeatedFolds(frame, 2, 1);
      const [none, ...filtered] = ['none', 'majority', 'consensus'].map((filter) =>
        foldScore(
          scoreRows(fit(learner, flipped(frame), { filter }, { rows: train }).classifier, frame, heldOut),
        ),
      );
      for (const { auc, accuracy } of filtered) {
        expect(auc).toBeGreaterThan(none.auc + 0.005);
        expect(accuracy).toBeGreaterThan(none.accuracy);
      }
    },
  );
});
