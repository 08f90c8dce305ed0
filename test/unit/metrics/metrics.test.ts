import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  calibration,
  confusionAt,
  cutIndex,
  efficiencyAt,
  reportAt,
  weightedShare,
} from '../../../src-main/statistics/cuts.ts';
import { marginOf, ROUND_SCORES, scoreOf } from '../../../src-main/statistics/scores.ts';
import { auc, aucEstimate, aucMetric } from '../../../src-main/metrics/auc.ts';
import { sampleScales } from '../../../src-main/metrics/cut-table.ts';
import { classHistogram } from '../../../src-main/metrics/histograms.ts';
import { measure } from '../../../src-main/metrics/performance.ts';
import { efficienciesAt } from '../../../src-main/metrics/roc.ts';
import { gather } from '../../../src-main/kernels/gather.ts';
import { classWeights } from '../../../src-main/frames/classes.ts';
import { rankEvents } from '../../../src-main/metrics/scored.ts';
import { kolmogorovSmirnov } from '../../../src-main/metrics/two-sample.ts';
import { normalCdf } from '../../../src-main/numerics/tails.ts';
import { gaussianScores, scored } from '../../support/scored.ts';

const performanceOf = (events, seed = 1) =>
  measure(events, { scales: sampleScales([{ name: 'a' }], events), marginRange: { low: -3, high: 3 }, seed })
    .performance;

const signedEvents = fc
  .array(
    fc.tuple(fc.integer({ min: -4, max: 4 }), fc.constantFrom(0, 1), fc.constantFrom(-1, 0, 1, 2, 3.5)),
    { minLength: 2, maxLength: 40 },
  )
  .filter((rows) => classWeights(scored(rows)).every((total) => total > 0));

const passing = (rows, label, cut) =>
  rows.reduce((sum, [margin, own, weight]) => sum + (own === label && margin >= cut ? weight : 0), 0);
const shareOf = (count, happens) =>
  Array.from({ length: count }, (_, seed) => happens(seed)).filter(Boolean).length / count;

describe('AUC', () => {
  test('keeps the sign of a negative weight', () => {
    const rows = [
      [0.9, 1],
      [0.6, 1],
      [0.4, 1],
      [0.7, 0, 2],
      [0.5, 0, -1],
      [0.2, 0, 1],
    ];
    expect(auc(scored(rows))).toBeCloseTo(0.5, 12);
  });

  test('is the weighted sum over pairs, held between 0 and 1', () => {
    fc.assert(
      fc.property(signedEvents, (rows) => {
        let pairs = 0;
        for (const [s, sLabel, sWeight] of rows) {
          for (const [b, bLabel, bWeight] of rows)
            if (sLabel > bLabel) pairs += (sWeight * bWeight * (1 + Math.sign(s - b))) / 2;
        }
        const share = pairs / passing(rows, 0, -9) / passing(rows, 1, -9);
        expect(auc(scored(rows))).toBeCloseTo(Math.min(Math.max(share, 0), 1), 9);
      }),
    );
  });

  test('tells apart margins whose scores round alike', () => {
    expect(
      auc(
        scored([
          [40.5, 1],
          [40, 0],
        ]),
      ),
    ).toBe(1);
  });

  test.each([0, 1])('has an error that covers at its stated rate, with weights of spread %i', (spread) => {
    const truth = normalCdf(Math.SQRT1_2);
    const coverage = shareOf(600, (seed) => {
      const { value, error } = aucEstimate(gaussianScores(1000, seed, { spread }));
      return Math.abs(value - truth) < 1.96 * error;
    });
    expect(Math.abs(coverage - 0.95)).toBeLessThan(0.03);
  });

  test("gains no precision from copies of an event's candidate", () => {
    const single = gaussianScores(400, 1);
    const copies = Object.fromEntries(
      Object.entries(single).map(([name, values]) => [
        name,
        values.constructor.from([...values].flatMap((value) => [value, value, value])),
      ]),
    );
    expect(aucEstimate(copies).error).toBeCloseTo(aucEstimate(single).error, 12);
  });

  test('finds two equally good models different 5% of the time', () => {
    const alarms = shareOf(600, (seed) => {
      const shared = gaussianScores(600, seed, { spread: 0.5 });
      const [first, second] = [1, 2].map((model) => {
        const noise = gaussianScores(600, 1000 * model + seed, { gap: 0 }).margins;
        return { ...shared, margins: shared.margins.map((margin, row) => margin + 0.3 * noise[row]) };
      });
      const { value, error } = aucMetric.difference(rankEvents(first), rankEvents(second));
      return Math.abs(value) > 1.96 * error;
    });
    expect(Math.abs(alarms - 0.05)).toBeLessThan(0.025);
  });
});

test('an efficiency at a background rate is that of the loosest cut within it', () => {
  const rates = [0.05, 0.25, 0.5, 0.8];
  fc.assert(
    fc.property(signedEvents, (rows) => {
      const cuts = [Infinity, ...rows.map(([margin]) => margin)];
      const expected = rates.map((rate) => {
        const loosest = Math.min(
          ...cuts.filter((cut) => passing(rows, 0, cut) <= rate * passing(rows, 0, -9) + 1e-12),
        );
        const share = passing(rows, 1, loosest) / passing(rows, 1, -9);
        return expect.closeTo(Math.min(Math.max(share, 0), 1), 9);
      });
      expect(efficienciesAt(rankEvents(scored(rows)), rates)).toEqual(expected);
    }),
  );
});

test('many events, with ties that span the blocks of the threads, give what one plain walk gives', () => {
  const rounded = (count, seed) => {
    const events = gaussianScores(count, seed, { spread: 0.5 });
    return { ...events, margins: events.margins.map(Math.round), keys: events.keys.map((key) => key / 3) };
  };
  const [first, second] = [rounded(90_000, 1), rounded(50_000, 2)];
  const levels = Array.from({ length: 15 }, (_, step) => 7 - step);
  const above = ({ margins, labels, weights }, label) => {
    const sums = levels.map((cut) =>
      weights.reduce(
        (sum, weight, row) => sum + (labels[row] === label && margins[row] >= cut ? weight : 0),
        0,
      ),
    );
    return sums.map((sum) => sum / sums.at(-1));
  };
  const [signal, background] = [above(first, 1), above(first, 0)];
  const middle = (shares, level) => (shares[level] + (shares[level - 1] ?? 0)) / 2;
  const area = levels.reduce(
    (sum, _, level) => sum + (background[level] - (background[level - 1] ?? 0)) * middle(signal, level),
    0,
  );
  const totals = classWeights(first);
  const pulls = new Float64Array(30_000);
  first.margins.forEach((margin, row) => {
    const label = first.labels[row];
    const placement = label ? 1 - middle(background, 7 - margin) : middle(signal, 7 - margin);
    pulls[first.keys[row]] += (first.weights[row] * (placement - area)) / totals[label];
  });

  const ranked = rankEvents(first);
  expect(aucEstimate(first)).toEqual({
    value: expect.closeTo(area, 10),
    error: expect.closeTo(Math.sqrt(pulls.reduce((sum, pull) => sum + pull * pull, 0)), 10),
  });
  expect(efficienciesAt(ranked, [0.1, 0.6])).toEqual(
    [0.1, 0.6].map((rate) => expect.closeTo(signal[background.findLastIndex((own) => own <= rate)], 10)),
  );
  const gap = Math.max(...above(second, 1).map((share, level) => Math.abs(share - signal[level])));
  expect(kolmogorovSmirnov(ranked, 1, rankEvents(second), 1).distance).toBeCloseTo(gap, 10);
  const { margins, scores } = performanceOf(first);
  const binning = (low, high) => ({ low, high, bins: 40 });
  expect(margins.signal.rows).toEqual(
    classHistogram(first, binning(-3, 3), (row) => first.margins[row]).signal.rows,
  );
  expect(scores.background.rows).toEqual(
    classHistogram(first, binning(0, 1), (row) => scoreOf(first.margins[row])).background.rows,
  );
});

describe('the cut table', () => {
  test('holds the sums at or above each cut, from nothing to everything', () => {
    fc.assert(
      fc.property(signedEvents, (rows) => {
        const { margins, signal, background } = performanceOf(scored(rows)).cuts;
        expect(signal.weight).toEqual(margins.map((cut) => passing(rows, 1, cut)));
        expect(background.weight).toEqual(margins.map((cut) => passing(rows, 0, cut)));
        expect(signal.rows[0] + background.rows[0]).toBe(0);
        expect(signal.rows.at(-1) + background.rows.at(-1)).toBe(rows.length);
      }),
      { numRuns: 20 },
    );
  });

  test('has every round score exactly', () => {
    const { cuts } = performanceOf(gaussianScores(500, 1));
    expect(ROUND_SCORES.map((score) => cuts.margins[cutIndex(cuts, score)])).toEqual(
      ROUND_SCORES.map(marginOf),
    );
    expect(ROUND_SCORES).toEqual(expect.arrayContaining([0.5, 0.8, 0.99, 0.999, 0.01]));
  });

  test('gives the known accuracy, interval and majority rate of a confusion matrix', () => {
    const cell = (count, margin, label) => Array(count).fill([margin, label]);
    const events = scored([
      ...cell(44991, -1, 0),
      ...cell(8224, -1, 1),
      ...cell(34660, 1, 0),
      ...cell(12125, 1, 1),
    ]);
    const { cuts, accuracy, majorityRate } = performanceOf(events);
    const half = cutIndex(cuts, 0.5);
    expect(confusionAt(cuts, half, 'rows')).toEqual({
      signal: { passed: 12125, failed: 8224 },
      background: { passed: 34660, failed: 44991 },
    });
    const figures = [accuracy, ...reportAt(cuts, half, 'rows').accuracyInterval, majorityRate];
    expect(figures.map((figure) => figure.toFixed(4))).toEqual(['0.5712', '0.5681', '0.5742', '0.7965']);
  });

  test('has efficiency errors that cover 95% of the time with weights', () => {
    const coverage = shareOf(200, (seed) => {
      const { cuts } = performanceOf(gaussianScores(1000, seed, { spread: 0.7 }));
      const { value, error } = efficiencyAt(cuts.signal, cutIndex(cuts, 0.5));
      return Math.abs(value - normalCdf(0.5)) < 1.96 * error;
    });
    expect(Math.abs(coverage - 0.95)).toBeLessThan(0.04);
  });

  test("scales each sample's part up to the whole sample", () => {
    const part = scored([
      [0, 1, 2, 0],
      [0, 0, 1, 1],
      [0, 0, 1, 2],
      [0, 0, -1, 2],
    ]);
    const rest = scored([
      [0, 1, 6, 0],
      [0, 0, 1, 1],
      [0, 0, 4, 2],
    ]);
    expect(
      sampleScales(
        ['s', 'b', 'cancelling'].map((name) => ({ name })),
        part,
        rest,
      ).scales,
    ).toEqual([1, 4, 2, 1, 3, 1]);
  });
});

test('rows may repeat, and outnumber the values', () => {
  expect(gather(Float32Array.of(5, 7), Uint32Array.of(0, 0, 1, 1))).toEqual(Float32Array.of(5, 5, 7, 7));
});

test('a share of one event is not exact', () => {
  expect(weightedShare(1, 1, 1, 1)).toEqual({ value: 1, error: 0.5 });
});

test('few events give few calibration points', () => {
  expect(calibration(performanceOf(gaussianScores(600, 1))).length).toBeLessThanOrEqual(7);
});

test('true log-odds are calibrated', () => {
  // For unit Gaussians one apart, the value is the log-odds.
  const points = calibration(performanceOf(gaussianScores(100_000, 1))).filter(
    ({ score }) => score > 0.1 && score < 0.9,
  );
  expect(points).toHaveLength(32);
  for (const { score, value, error } of points) expect(Math.abs(value - score)).toBeLessThan(4 * error);
});

test('the resampled band covers the true ROC curve about 95% of the time', () => {
  const covered = Array.from({ length: 60 }, (_, seed) => {
    const { backgroundRates, low, high } = performanceOf(
      gaussianScores(3000, seed, { spread: 0.5 }),
      seed,
    ).band;
    return [
      [0.1, -1.2815516],
      [0.3, -0.5244005],
      [0.5, 0],
    ].map(([rate, z]) => {
      const point = backgroundRates.indexOf(rate);
      return low[point] <= normalCdf(z + 1) && normalCdf(z + 1) <= high[point];
    });
  }).flat();
  const coverage = covered.filter(Boolean).length / covered.length;
  expect(coverage).toBeGreaterThan(0.89);
  expect(coverage).toBeLessThan(0.995);
});

test('the overtraining test raises about 5% false alarms with widely spread weights', () => {
  const ranked = (seed) => rankEvents(gaussianScores(2000, seed, { spread: 1 }));
  const alarms = shareOf(600, (seed) => kolmogorovSmirnov(ranked(seed), 1, ranked(seed + 1000), 1).p < 0.05);
  expect(Math.abs(alarms - 0.05)).toBeLessThan(0.025);
});
