// What follows from a cut on the score. The window and the command line both read it off a `CutTable`.
import { sum } from 'd3-array';
import type { ByClass, Sums } from '../contract/histogram.ts';
import { effectiveCount, marginOf } from './scores.ts';
import type { CutTable, Estimate, Performance } from '../contract/performance.ts';

const Z_95 = 1.959963984540054;

/** The index of the table's cut that is nearest to a score. */
export function cutIndex({ margins }: CutTable, score: number): number {
  const margin = marginOf(score);
  const below = margins.findIndex((cut) => cut <= margin);
  if (below <= 0) return below < 0 ? margins.length - 1 : 0;
  return margins[below - 1] - margin < margin - margins[below] ? below - 1 : below;
}

export const totalOf = (cumulative: number[]): number => cumulative[cumulative.length - 1];

/** Negative weights can carry a share past its bounds. One of a total that is not positive is 0. */
export function boundedShare(part: number, total: number): number {
  return total > 0 ? Math.min(Math.max(part / total, 0), 1) : 0;
}

/** The part of a sum that passes a cut, held between none and all of it. */
export function passedAt(cumulative: number[], index: number): number {
  return Math.max(Math.min(cumulative[index], totalOf(cumulative)), 0);
}

/** A share of weighted events, with its binomial error. */
export function weightedShare(
  passed: number,
  passedSquared: number,
  total: number,
  totalSquared: number,
): Estimate {
  if (!(total > 0)) return { value: 0, error: 1 };
  const value = boundedShare(passed, total);
  const variance = (1 - value) ** 2 * passedSquared + value ** 2 * (totalSquared - passedSquared);
  // At a share of 0 or 1 the variance vanishes. The floor is Wilson's one-sigma interval there.
  const floor = 1 / (effectiveCount(total, totalSquared) + 1);
  return { value, error: Math.max(Math.sqrt(Math.max(variance, 0)) / total, floor) };
}

export function efficiencyAt({ weight, weightSquared }: Sums, index: number): Estimate {
  return weightedShare(weight[index], weightSquared[index], totalOf(weight), totalOf(weightSquared));
}

export function balancedAccuracyAt(table: ByClass<Sums>, index: number): Estimate {
  const signal = efficiencyAt(table.signal, index);
  const background = efficiencyAt(table.background, index);
  return {
    value: (signal.value + 1 - background.value) / 2,
    error: Math.hypot(signal.error, background.error) / 2,
  };
}

/** By true class, the events that pass the cut and those that fail it. */
export type Confusion = ByClass<{ passed: number; failed: number }>;

export function confusionAt(table: ByClass<Sums>, index: number, measure: 'rows' | 'weight'): Confusion {
  const divide = ({ [measure]: sums }: Sums): Confusion['signal'] => ({
    passed: passedAt(sums, index),
    failed: Math.max(totalOf(sums), 0) - passedAt(sums, index),
  });
  return { signal: divide(table.signal), background: divide(table.background) };
}

/** Wilson's 95% interval for a share of `count` events. */
export function shareInterval(share: number, count: number): [low: number, high: number] {
  const prior = Z_95 ** 2 / count;
  const halfWidth = Z_95 * Math.sqrt(Math.max(share * (1 - share), 0) / count + prior / (4 * count));
  return [(share + prior / 2 - halfWidth) / (1 + prior), (share + prior / 2 + halfWidth) / (1 + prior)];
}

export interface ClassReport {
  /** Null where no event is given this class. */
  precision: number | null;
  recall: number;
  f1: number;
  support: number;
}

export interface ClassificationReport extends ByClass<ClassReport> {
  accuracy: number;
  accuracyInterval: [low: number, high: number];
  balancedAccuracy: number;
  majorityRate: number;
}

function classReport(right: number, missed: number, mistaken: number): ClassReport {
  return {
    precision: right + mistaken === 0 ? null : right / (right + mistaken),
    recall: boundedShare(right, right + missed),
    f1: boundedShare(2 * right, 2 * right + missed + mistaken),
    support: right + missed,
  };
}

export function reportAt(
  table: ByClass<Sums>,
  index: number,
  measure: 'rows' | 'weight',
): ClassificationReport {
  const confusion = confusionAt(table, index, measure);
  const signal = classReport(confusion.signal.passed, confusion.signal.failed, confusion.background.passed);
  const background = classReport(
    confusion.background.failed,
    confusion.background.passed,
    confusion.signal.failed,
  );
  const total = signal.support + background.support;
  const squared = totalOf(table.signal.weightSquared) + totalOf(table.background.weightSquared);
  const accuracy = boundedShare(confusion.signal.passed + confusion.background.failed, total);
  return {
    signal,
    background,
    accuracy,
    accuracyInterval: shareInterval(accuracy, measure === 'rows' ? total : effectiveCount(total, squared)),
    balancedAccuracy: (signal.recall + background.recall) / 2,
    majorityRate: boundedShare(Math.max(signal.support, background.support), total),
  };
}

const CALIBRATION_EVENTS = 150;

/**
 * Along the score, signal's share of the events with the classes balanced, as they are in training. Bins are
 * merged until each holds enough effective events to say something.
 */
export function calibration({ scores, cuts }: Performance): ({ score: number } & Estimate)[] {
  const bins = scores.signal.weight.length;
  const pointOf = (from: number, to: number): { effective: number; score: number } & Estimate => {
    const [signal, background] = (['signal', 'background'] as const).map((name) => {
      const total = totalOf(cuts[name].weight);
      const weights = scores[name].weight.slice(from, to);
      return {
        weight: sum(weights) / total,
        squared: sum(scores[name].weightSquared.slice(from, to)) / total ** 2,
        moment: sum(weights, (weight, bin) => (weight * (from + bin + 0.5)) / bins) / total,
      };
    });
    const [weight, squared] = [signal.weight + background.weight, signal.squared + background.squared];
    return {
      effective: weight > 0 ? effectiveCount(weight, squared) : 0,
      score: boundedShare(signal.moment + background.moment, weight),
      ...weightedShare(signal.weight, signal.squared, weight, squared),
    };
  };
  const enough = Math.min(CALIBRATION_EVENTS, pointOf(0, bins).effective / 6);
  const points = [];
  for (let from = 0, to = 1; to <= bins; to++) {
    const { effective, ...point } = pointOf(from, to);
    if (effective < enough && !(to === bins && effective > 0)) continue;
    points.push(point);
    from = to;
  }
  return points;
}
