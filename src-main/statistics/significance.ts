// The significance of what passes a cut.
import { sum } from 'd3-array';
import type { Evaluation } from '../contract/analysis.ts';
import type { CutFlow, Yield } from '../contract/data/views.ts';
import { shownSignal } from '../contract/evaluation.ts';
import type { ChosenCut } from '../contract/models.ts';
import type { CutTable, Estimate } from '../contract/performance.ts';
import type { NamedCut } from '../contract/working-points.ts';
import { balancedAccuracyAt, type Confusion, confusionAt, cutIndex, efficiencyAt } from './cuts.ts';
import {
  classYieldAt,
  type ExpectedYield,
  expectedYield,
  hypotheses,
  type Hypothesis,
  sampleVariance,
} from './yields.ts';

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
