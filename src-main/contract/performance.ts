import type { ByClass, ClassHistogram, Sums } from './histogram.ts';

/** The events whose margin is at or above each cut. The window moves a cut along it without asking again. */
export interface CutTable extends ByClass<Sums> {
  /** From a cut that passes nothing down to one that passes everything. 0, a score of 0.5, is among them. */
  margins: number[];
}

/** How one model does on one set of events. */
export interface Performance {
  auc: number;
  /** Unweighted, at a score of 0.5. */
  accuracy: number;
  balancedAccuracy: number;
  /** The accuracy of always answering with the commoner class. */
  majorityRate: number;
  cuts: CutTable;
  scores: ClassHistogram;
}

/** Models give margins (log-odds), which keep their order where scores would round to 1. */
export function scoreOf(margin: number): number {
  return 1 / (1 + Math.exp(-margin));
}

export function marginOf(score: number): number {
  return Math.log(score / (1 - score));
}
