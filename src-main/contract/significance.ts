// Expected yields past a cut, and their significance.
import { cutIndex, efficiencyAt, totalOf } from './cuts.ts';
import type { Evaluation } from './evaluation.ts';
import { effectiveCount, type Sums } from './histogram.ts';
import {
  type CutTable,
  type Estimate,
  type Performance,
  ROUND_SCORES,
  type SampleSums,
} from './performance.ts';
import type { TrainResult } from './runs/train.ts';

/** A background estimate from fewer simulated events than this is not to be trusted. */
export const FEWEST_EFFECTIVE_EVENTS = 10;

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
  const sum = (key: keyof Sums, power: number): number[] =>
    samples[0][key].map((_, index) =>
      samples.reduce((total, sample) => total + sample[key][index] * sample.scale ** power, 0),
    );
  return { rows: sum('rows', 0), weight: sum('weight', 1), weightSquared: sum('weightSquared', 2) };
}

/** One signal against all backgrounds, in expected events past each cut. */
export interface Hypothesis {
  name: string;
  signal: Sums;
  background: Sums;
  /** Each with the scale that gives its expected yield. */
  samples: SampleSums[];
}

function scaledTo(samples: SampleSums[], expected: number | undefined): SampleSums[] {
  if (expected === undefined) return samples;
  const total = samples.reduce((sum, { weight, scale }) => sum + totalOf(weight) * scale, 0);
  return samples.map((sample) => ({ ...sample, scale: (sample.scale * expected) / total }));
}

/** One for each signal sample, or one for their sum. */
export function hypotheses({ samples }: CutTable, { expected, sumSignals }: Evaluation): Hypothesis[] {
  const backgrounds = scaledTo(
    samples.filter(({ signal }) => !signal),
    expected?.background,
  );
  const background = sumSamples(backgrounds);
  const signals = samples.filter(({ signal }) => signal);
  return (sumSignals ? [signals] : signals.map((sample) => [sample])).map((group) => {
    const scaled = scaledTo(group, expected?.signal);
    const name = group.length > 1 ? 'All signals' : group[0].name;
    return { name, signal: sumSamples(scaled), background, samples: [...scaled, ...backgrounds] };
  });
}

export interface ExpectedYield extends Estimate {
  /** The effective number of simulated events behind it. */
  effective: number;
}

export function yieldAt({ weight, weightSquared }: Sums, index: number, scale = 1): ExpectedYield {
  return {
    value: weight[index] * scale,
    error: Math.sqrt(weightSquared[index]) * Math.abs(scale),
    effective: effectiveCount(weight[index], weightSquared[index]),
  };
}

export interface CutOutcome {
  signal: ExpectedYield;
  background: ExpectedYield;
  signalEfficiency: Estimate;
  backgroundEfficiency: Estimate;
  /** These three are null where no positive background passes. */
  purity: number | null;
  /** Asimov, with the simulation's own error on the background and the systematic. */
  significance: number | null;
  sOverRootB: number | null;
}

export function outcomeAt(hypothesis: Hypothesis, index: number, systematic: number): CutOutcome {
  const signal = yieldAt(hypothesis.signal, index);
  const background = yieldAt(hypothesis.background, index);
  const [s, b] = [signal.value, background.value];
  return {
    signal,
    background,
    signalEfficiency: efficiencyAt(hypothesis.signal, index),
    backgroundEfficiency: efficiencyAt(hypothesis.background, index),
    purity: b > 0 ? s / (s + b) : null,
    significance: b > 0 ? asimovSignificance(s, b, Math.hypot(background.error, systematic * b)) : null,
    sOverRootB: b > 0 ? s / Math.sqrt(b) : null,
  };
}

/** The round score of best significance among those with `fewest` effective background events behind them, if any. */
export function bestCut(
  table: CutTable,
  hypothesis: Hypothesis,
  systematic: number,
  fewest = FEWEST_EFFECTIVE_EVENTS,
): number | null {
  let best: { score: number | null; significance: number } = { score: null, significance: 0 };
  for (const score of ROUND_SCORES) {
    const { background, significance } = outcomeAt(hypothesis, cutIndex(table, score), systematic);
    if (background.effective < fewest || significance === null) continue;
    if (significance > best.significance) best = { score, significance };
  }
  return best.score;
}

/** The tightest round score that keeps this share of the signal. */
export function cutForEfficiency(table: CutTable, { signal }: Hypothesis, efficiency: number): number {
  const keepsEnough = (score: number): boolean =>
    efficiencyAt(signal, cutIndex(table, score)).value >= efficiency;
  return ROUND_SCORES.find(keepsEnough) ?? totalOf(ROUND_SCORES);
}

/** The effective training events that a cut needs, for enough to be expected among the test events too. */
export function fewestInTraining({ train, test }: Pick<TrainResult, 'train' | 'test'>): number {
  const rowsOf = ({ cuts }: Performance): number => totalOf(cuts.background.rows);
  return FEWEST_EFFECTIVE_EVENTS * Math.max(1, rowsOf(train) / rowsOf(test ?? train));
}
