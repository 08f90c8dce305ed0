import type { SampleName } from './groups.ts';
import type { ByClass, ClassHistogram, Sums } from './histogram.ts';

export interface Estimate {
  value: number;
  /** One standard deviation. */
  error: number;
}

export interface MetricDescription {
  name: string;
  title: string;
  /** This is 1 if higher is better, and -1 if lower is. Multiply by it before comparing values. */
  direction: 1 | -1;
}

/** One class of one sample, or of one process in it. */
export interface SampleSums extends Sums, SampleName {
  signal: boolean;
  /** Takes these events' weight up to the whole sample's, for yields. */
  scale: number;
}

/** The events whose margin is at or above each cut. The window moves a cut along it without asking again. */
export interface CutTable extends ByClass<Sums> {
  /** From a cut that passes nothing down to one that passes everything. The `ROUND_SCORES` are among them. */
  margins: number[];
  samples: SampleSums[];
}

/** The central 95% of resampled ROC curves. */
export interface RocBand {
  backgroundRates: number[];
  low: number[];
  high: number[];
}

/** How one model does on one set of events. */
export interface Performance {
  auc: number;
  aucError: number;
  averagePrecision: number;
  /** Unweighted, at a score of 0.5. */
  accuracy: number;
  balancedAccuracy: number;
  /** The accuracy of always answering with the commoner class. */
  majorityRate: number;
  /** The signal efficiency of the loosest cut within each background rate. */
  efficiencies: { backgroundRate: number; efficiency: number }[];
  cuts: CutTable;
  /** From resampling these events' scores, with the model fixed. */
  band: RocBand;
  /** Where there are several signals, each one's own, in the order of `signalGroups`. */
  signalBands?: RocBand[];
  scores: ClassHistogram;
  /** The raw decision score. A model's training and test events share the range. */
  margins: ClassHistogram;
}

export interface TwoSampleTest {
  /** The largest gap between the two cumulative distributions. */
  distance: number;
  p: number;
}

/** Training against test events, with a Kolmogorov-Smirnov test of each class's scores. */
export interface Overtraining extends ByClass<TwoSampleTest> {
  aucGap: Estimate;
}
