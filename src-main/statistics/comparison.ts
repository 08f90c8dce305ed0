// The figures by which models are told apart. The window and the command line only format them.
import type { Estimate, Performance } from '../contract/performance.ts';
import { confusionAt, cutIndex, reportAt } from './cuts.ts';

interface Measured<Figures = Pick<Performance, 'auc'>> {
  train: Figures;
  test: Figures | null;
}

/** A model is judged on the held-out events where there are any. */
export const headline = <Figures>({ train, test }: Measured<Figures>): Figures => test ?? train;

/** Sorts a leaderboard. */
export const bestFirst = (a: Measured, b: Measured): number => headline(b).auc - headline(a).auc;

/** Models that have no significance come last. */
export const mostSignificantFirst = (a?: Estimate | null, b?: Estimate | null): number =>
  (b?.value ?? -1) - (a?.value ?? -1);

/** The figures, without the tables behind the plots. */
export function figuresOf(performance: Performance): { rows: number; [figure: string]: unknown } {
  const { auc, aucError, accuracy, balancedAccuracy, majorityRate, averagePrecision, efficiencies, cuts } =
    performance;
  const half = cutIndex(cuts, 0.5);
  const { accuracyInterval, signal, background } = reportAt(cuts, half, 'rows');
  return {
    rows: signal.support + background.support,
    auc,
    aucError,
    accuracy,
    accuracyInterval,
    balancedAccuracy,
    majorityRate,
    averagePrecision,
    efficiencies,
    confusion: confusionAt(cuts, half, 'rows'),
    report: { signal, background },
  };
}
