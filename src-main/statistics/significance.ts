// Expected yields past a cut, and their significance.
import { greatest, groups, sum } from 'd3-array';
import {
  balancedAccuracyAt,
  type Confusion,
  confusionAt,
  cutIndex,
  efficiencyAt,
  passedAt,
  totalOf,
} from './cuts.ts';
import { ALL_SIGNALS, ownValue, shownSignal } from '../contract/evaluation.ts';
import { groupName, processName } from '../contract/groups.ts';
import type { Evaluation } from '../contract/analysis.ts';
import type { CutFlow, Yield } from '../contract/data/views.ts';
import type { ChosenCut } from '../contract/models.ts';
import type { ByClass, Sums } from '../contract/histogram.ts';
import { effectiveCount, ROUND_SCORES } from './scores.ts';
import type { CutTable, Estimate, SampleSums } from '../contract/performance.ts';
import type { NamedCut } from '../contract/working-points.ts';

/** A background estimate from fewer simulated events than this is not to be trusted. */
export const MIN_EFFECTIVE_EVENTS = 10;

/** The median discovery significance of s events over b ± σ (Cowan, Cranmer, Gross and Vitells, 2011). */
export function asimovSignificance(s: number, b: number, sigma: number): number {
  if (s <= 0) return 0;
  const variance = sigma ** 2;
  const n = s + b;
  // The fitted background is b(1 + pull). This form stays exact as the variance goes to 0.
  const pull = (variance * s) / (b * (b + variance));
  const constraint = variance > 0 ? ((b * b) / variance) * Math.log1p(pull) : s;
  return Math.sqrt(Math.max(2 * (n * (Math.log1p(s / b) - Math.log1p(pull)) - constraint), 0));
}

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

function expectedYield(value: number, variance: number): ExpectedYield {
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

/** Asimov, and with the systematic in both. */
export interface Significances {
  /** With the simulation's own error on the background. Null where no positive background passes. */
  significance: number | null;
  /** As if the background were simulated without end. Null too where its error is larger than itself. */
  significanceWithoutMcError: number | null;
}

export function significances(s: number, { value: b, error }: Estimate, systematic: number): Significances {
  return {
    significance: b > 0 ? asimovSignificance(s, b, Math.hypot(error, systematic * b)) : null,
    significanceWithoutMcError: b > 0 && b >= error ? asimovSignificance(s, b, systematic * b) : null,
  };
}

/** All of it is weighted, and in expected events. */
export interface CutOutcome extends Significances {
  signal: ExpectedYield;
  background: ExpectedYield;
  signalEfficiency: Estimate;
  backgroundEfficiency: Estimate;
  confusion: Confusion;
  balancedAccuracy: number;
  /** Null where no positive background passes. */
  purity: number | null;
  /** Null where the significance without the simulation's error is. */
  sOverRootB: number | null;
}

export function outcomeAt(hypothesis: Hypothesis, index: number, systematic: number): CutOutcome {
  const signal = classYieldAt(hypothesis, 'signal', index);
  const background = classYieldAt(hypothesis, 'background', index);
  const [s, b] = [signal.value, background.value];
  const both = significances(s, background, systematic);
  return {
    signal,
    background,
    signalEfficiency: efficiencyAt(hypothesis.signal, index),
    backgroundEfficiency: efficiencyAt(hypothesis.background, index),
    confusion: confusionAt(hypothesis, index, 'weight'),
    balancedAccuracy: balancedAccuracyAt(hypothesis, index).value,
    purity: b > 0 ? s / (s + b) : null,
    ...both,
    sOverRootB: both.significanceWithoutMcError === null ? null : s / Math.sqrt(b),
  };
}

/** What a cut is worth, or null where that cannot be said. */
export type Merit = (outcome: CutOutcome) => number | null;

const significanceOf: Merit = ({ significance }) => significance || null;

/** The merit of each round score, tightest first, that has `fewest` effective background events behind it. */
export function scanCuts(
  table: CutTable,
  hypothesis: Hypothesis,
  systematic: number,
  { fewest = MIN_EFFECTIVE_EVENTS, merit = significanceOf } = {},
): { score: number; value: number }[] {
  return ROUND_SCORES.flatMap((score) => {
    const outcome = outcomeAt(hypothesis, cutIndex(table, score), systematic);
    const value = outcome.background.effective < fewest ? null : merit(outcome);
    return value === null ? [] : { score, value };
  });
}

/** The best of those, or of all if none has so many events behind it. */
export function bestCut(
  ...[table, hypothesis, systematic, options]: Parameters<typeof scanCuts>
): number | null {
  const bestOf = (own: typeof options): number | undefined =>
    greatest(scanCuts(table, hypothesis, systematic, own), ({ value }) => value)?.score;
  return bestOf(options) ?? bestOf({ ...options, fewest: 0 }) ?? null;
}

/** The loosest round score down to which no more than this share of the background passes, if there is one. */
export function cutForMistag(table: CutTable, { background }: Hypothesis, rate: number): number | null {
  const tooLoose = ROUND_SCORES.findIndex(
    (score) => efficiencyAt(background, cutIndex(table, score)).value > rate,
  );
  return (tooLoose < 0 ? ROUND_SCORES.at(-1) : ROUND_SCORES[tooLoose - 1]) ?? null;
}

/** The tightest round score that keeps this share of the signal. */
export function cutForEfficiency(table: CutTable, { signal }: { signal: Sums }, efficiency: number): number {
  const keepsEnough = (score: number): boolean =>
    efficiencyAt(signal, cutIndex(table, score)).value >= efficiency;
  return ROUND_SCORES.find(keepsEnough) ?? totalOf(ROUND_SCORES);
}

/** The effective training events that a cut needs, for enough to be expected among the test events too. */
export function minEventsInTraining({ train, test }: { train: CutTable; test: CutTable | null }): number {
  const rowsOf = ({ background }: CutTable): number => totalOf(background.rows);
  return MIN_EFFECTIVE_EVENTS * Math.max(1, rowsOf(train) / rowsOf(test ?? train));
}

export type SignalOutcome = CutOutcome & { name: string; score: number };

/** Each signal is taken at its own cut. */
export function outcomesAt(cuts: CutTable, cut: ChosenCut, evaluation: Evaluation): SignalOutcome[] {
  return hypotheses(cuts, evaluation).map((hypothesis) => {
    const { name } = hypothesis;
    const { score } = cut.bySignal.find((signal) => signal.name === name) ?? cut;
    return { name, score, ...outcomeAt(hypothesis, cutIndex(cuts, score), evaluation.systematic) };
  });
}

export type PointOutcome = NamedCut & Pick<CutOutcome, 'signalEfficiency' | 'backgroundEfficiency'>;

/** The named working points' efficiencies, for the signal on show. */
export function pointOutcomes(
  table: CutTable,
  { points = [] }: ChosenCut,
  evaluation: Evaluation,
): PointOutcome[] {
  const signal = shownSignal(hypotheses(table, evaluation), evaluation);
  return points.map((point) => {
    const { signalEfficiency, backgroundEfficiency } = outcomeAt(signal, cutIndex(table, point.cut), 0);
    return { ...point, signalEfficiency, backgroundEfficiency };
  });
}

/** A signal's significance after each step of a cut flow, or null where too little background is left to trust. */
export function flowSignificances(
  { series, steps }: CutFlow,
  signal: Yield[],
  systematic: number,
): (Significances | null)[] {
  const backgrounds = [...series.keys()].filter((at) => series[at].group === 'background');
  const before = steps[0].yields;
  return steps.map(({ yields }, step) => {
    const background = expectedYield(
      sum(backgrounds, (at) => yields[at].weight),
      sum(backgrounds, (at) =>
        sampleVariance(yields[at].weightSquared, before[at].weightSquared, before[at].rows),
      ),
    );
    return background.value > 0 && background.effective >= MIN_EFFECTIVE_EVENTS
      ? significances(signal[step].weight, background, systematic)
      : null;
  });
}
