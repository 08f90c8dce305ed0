// Expected yields past a cut, with the simulation's errors on them.
import { groups, sum } from 'd3-array';
import type { Evaluation } from '../contract/analysis.ts';
import { ALL_SIGNALS, ownValue } from '../contract/evaluation.ts';
import { groupName, processName } from '../contract/groups.ts';
import type { ByClass, Sums } from '../contract/histogram.ts';
import type { CutTable, Estimate, SampleSums } from '../contract/performance.ts';
import { passedAt, totalOf } from './cuts.ts';
import { effectiveCount } from './scores.ts';

export function sumSamples(samples: (Sums & { scale: number })[]): Sums {
  const added = (key: keyof Sums, power: number): number[] =>
    samples[0][key].map((_, index) =>
      samples.reduce((total, sample) => total + sample[key][index] * sample.scale ** power, 0),
    );
  return { rows: added('rows', 0), weight: added('weight', 1), weightSquared: added('weightSquared', 2) };
}

/** Each class, with its samples scaled to their totals. */
export function wholeClasses({ samples }: CutTable): ByClass<Sums> {
  return {
    signal: sumSamples(samples.filter(({ signal }) => signal)),
    background: sumSamples(samples.filter(({ signal }) => !signal)),
  };
}

/** One signal against all backgrounds, in expected events past each cut. */
export interface Hypothesis {
  name: string;
  signal: Sums;
  background: Sums;
  /** Each with the scale that gives its expected yield. */
  samples: SampleSums[];
}

/** One class of one sample, with its sum of weights. */
interface SampleTotal extends Pick<SampleSums, 'name' | 'group' | 'process' | 'signal'> {
  total: number;
}

/** A typed yield is that of the process or group so named, or else of the sample. If that has both classes, it is the signal's. */
function ownersOf(samples: SampleTotal[], name: string): SampleTotal[] {
  const shown = samples.filter((sample) => sample.process === name || groupName(sample) === name);
  const named = shown.length > 0 ? shown : samples.filter((sample) => sample.name === name);
  return named.some(({ signal }) => signal) ? named.filter(({ signal }) => signal) : named;
}

/** The signal samples of each group. */
export function signalGroups<T extends Omit<SampleTotal, 'total'>>(samples: T[]): T[][] {
  return groups(
    samples.filter(({ signal }) => signal),
    groupName,
  ).map(([, same]) => same);
}

/** What each must be multiplied by to have the yield that was typed. No factor turns a sum that is not positive into one. */
export function yieldFactors(
  samples: SampleTotal[],
  { expected, sampleYields, sumSignals }: Evaluation,
): number[] {
  const factor = (wanted: number | null | undefined, group: SampleTotal[]): number => {
    const total = sum(group, (sample) => sample.total);
    return wanted && total > 0 ? wanted / total : 1;
  };
  return samples.map((sample) => {
    const { name, signal } = sample;
    for (const key of [sample.process ?? name, name, groupName(sample)]) {
      const typed = ownValue(sampleYields, key);
      const owners = typed === undefined ? [] : ownersOf(samples, key);
      if (owners.includes(sample)) return factor(typed, owners);
    }
    const group = samples.filter(
      (other) => other.signal === signal && (!signal || sumSignals || groupName(other) === groupName(sample)),
    );
    return factor(expected?.[signal ? 'signal' : 'background'], group);
  });
}

/** Each with the scale that gives its expected yield. */
export function expectedSamples({ samples }: CutTable, evaluation: Evaluation): SampleSums[] {
  const factors = yieldFactors(
    samples.map((sample) => ({ ...sample, total: totalOf(sample.weight) * sample.scale })),
    evaluation,
  );
  return samples.map((sample, index) => ({ ...sample, scale: sample.scale * factors[index] }));
}

/** One for each group of signal, or one for their sum. */
export function hypotheses(table: CutTable, evaluation: Evaluation): Hypothesis[] {
  const scaled = expectedSamples(table, evaluation);
  const backgrounds = scaled.filter(({ signal }) => !signal);
  const background = sumSamples(backgrounds);
  const signals = signalGroups(scaled);
  const isSummed = evaluation.sumSignals && signals.length > 1;
  return (isSummed ? [signals.flat()] : signals).map((group) => ({
    name: isSummed ? ALL_SIGNALS : groupName(group[0]),
    signal: sumSamples(group),
    background,
    samples: [...group, ...backgrounds],
  }));
}

export interface ExpectedYield extends Estimate {
  /** The number of unweighted simulated events that would give the same relative error. */
  effective: number;
}

/**
 * The variance of what is left of a sample, which is at least that of one of its events: that none passes a cut
 * says only that less than about one would.
 */
export function sampleVariance(squaredAfter: number, squaredBefore: number, rowsBefore: number): number {
  return rowsBefore > 0 ? Math.max(squaredAfter, squaredBefore / rowsBefore) : 0;
}

export function expectedYield(value: number, variance: number): ExpectedYield {
  return { value, error: Math.sqrt(variance), effective: effectiveCount(Math.max(value, 0), variance) };
}

const varianceAt = ({ rows, weightSquared, scale }: SampleSums, index: number): number =>
  scale ** 2 * sampleVariance(weightSquared[index], totalOf(weightSquared), totalOf(rows));

/** One class of one process, in expected events past each cut. */
export interface ProcessSums extends Sums {
  name: string;
  signal: boolean;
  samples: SampleSums[];
}

export function byProcess(samples: SampleSums[]): ProcessSums[] {
  return groups(samples, (sample) => `${sample.signal} ${processName(sample)}`).map(([, same]) => ({
    ...sumSamples(same),
    name: processName(same[0]),
    signal: same[0].signal,
    samples: same,
  }));
}

/** It keeps its sign, as a sample may be there to be subtracted. */
export function processYieldAt({ weight, samples }: ProcessSums, index: number): ExpectedYield {
  return expectedYield(
    weight[index],
    sum(samples, (sample) => varianceAt(sample, index)),
  );
}

export function classYieldAt(
  hypothesis: Hypothesis,
  group: keyof ByClass<Sums>,
  index: number,
): ExpectedYield {
  const own = hypothesis.samples.filter(({ signal }) => signal === (group === 'signal'));
  return expectedYield(
    passedAt(hypothesis[group].weight, index),
    sum(own, (sample) => varianceAt(sample, index)),
  );
}
