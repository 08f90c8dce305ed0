import { expect, test } from 'vitest';
import { cutIndex } from '../../../src-main/statistics/cuts.ts';
import { evaluationSchema } from '../../../src-main/contract/analysis.ts';
import { marginOf } from '../../../src-main/statistics/scores.ts';
import { asimovSignificance, outcomeAt } from '../../../src-main/statistics/significance.ts';
import { bestCut, cutForEfficiency } from '../../../src-main/statistics/best-cut.ts';
import { hypotheses } from '../../../src-main/statistics/yields.ts';
import { cutTable } from '../../../src-main/metrics/cut-table.ts';
import { rankEvents } from '../../../src-main/metrics/scored.ts';
import { scored } from '../../support/scored.ts';

const events = (count, score, label, weight, sample) =>
  Array(count).fill([marginOf(score), label, weight, sample]);
const table = cutTable(
  rankEvents(
    scored([
      ...events(50, 0.951, 1, 0.1, 0),
      ...events(50, 0.701, 1, 0.1, 0),
      ...events(10, 0.951, 1, 0.01, 1),
      ...events(2, 0.951, 0, 0.01, 2),
      ...events(100, 0.701, 0, 1, 2),
      ...events(900, 0.201, 0, 1, 2),
    ]),
  ),
  { names: ['light', 'heavy', 'top'].map((name) => ({ name })), scales: [1, 2, 1, 1, 3, 1] },
);
const hypothesesWith = (evaluation) => hypotheses(table, evaluationSchema.parse(evaluation));
const yieldsAt = (hypothesis, score) => {
  const { signal, background } = outcomeAt(hypothesis, cutIndex(table, score), 0);
  return [signal.value, background.value].map((value) => Number(value.toFixed(6)));
};

test('significance has its known values', () => {
  expect(asimovSignificance(5, 0.1, 0).toFixed(2)).toBe('5.49');
  expect(asimovSignificance(5, 0.1, 0.1).toFixed(2)).toBe('4.38');
  expect(asimovSignificance(5, 0.1, 1e-12)).toBeCloseTo(asimovSignificance(5, 0.1, 0), 9);
  expect(asimovSignificance(100, 1e8, 2e4)).toBeCloseTo(100 / Math.sqrt(5e8), 7);
});

test('signal samples are alternatives, scaled to their totals, unless summed', () => {
  const [light, heavy] = hypothesesWith({});
  expect([light.name, ...yieldsAt(light, 0.5)]).toEqual(['light', 20, 300.06]);
  expect([heavy.name, ...yieldsAt(heavy, 0.5)]).toEqual(['heavy', 0.1, 300.06]);
  expect(hypothesesWith({ sumSignals: true }).map((summed) => yieldsAt(summed, 0.5))).toEqual([
    [20.1, 300.06],
  ]);
});

test('typed yields replace the sums of weights', () => {
  const [light] = hypothesesWith({ expected: { signal: 8, background: 500.01 } });
  expect(yieldsAt(light, 0.9)).toEqual([4, 0.01]);
});

test('the best cut never rests on a handful of background events', () => {
  const [light] = hypothesesWith({});
  const significance = (score) => outcomeAt(light, cutIndex(table, score), 0).significance;
  // The two light events that pass 0.9 stand for a sample whose events weigh about 3.
  const { background, significanceWithoutMcError } = outcomeAt(light, cutIndex(table, 0.9), 0);
  expect(background.error).toBeCloseTo(3 * Math.sqrt(1000 / 1002), 5);
  expect(significanceWithoutMcError).toBeNull();
  expect(significance(0.9)).toBeLessThan(significance(0.7));
  expect(bestCut(table, light, 0)).toBe(0.7);
});

test('a cut for an efficiency is the tightest that keeps it', () => {
  const [light] = hypothesesWith({});
  expect([0.4, 0.6].map((efficiency) => cutForEfficiency(table, light, efficiency))).toEqual([0.95, 0.7]);
});
