import type { SampleName } from './groups.ts';
import type { ByClass, ClassHistogram, Sums } from './histogram.ts';
import type { TargetKind } from './settings.ts';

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
  /** It judges these. By default, the one score of two classes or of a discriminant. */
  targets?: TargetKind[];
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

/** A ROC curve of one class against another, or against the rest. */
export interface ClassRoc {
  label: number;
  /** Null is the rest, each of which counts equally. */
  against: number | null;
  auc: Estimate;
  /** At the `rates` of the other side. */
  efficiencies: number[];
}

/** How a model tells its classes apart. Lists go by class, and tables by true class first. */
export interface ClassPerformance {
  names: string[];
  /** Weighted, with each class counting equally. */
  logLoss: Estimate;
  /** Each event goes to its likeliest class. */
  confusion: Sums[];
  /** Each class's score, in equal bins from 0 to 1. */
  scores: Sums[][];
  rates: number[];
  rocs: ClassRoc[];
}

/** Equal bins from `low` to `high`. The edge bins hold the overflow. */
export interface Histogram extends Sums {
  low: number;
  high: number;
}

/** The share of the weight whose truth lies between two predicted quantiles. */
export interface Coverage extends Estimate {
  low: number;
  high: number;
}

/** How a regression does on one set of events. All is weighted, and a residual is the prediction less the truth. */
export interface RegressionPerformance {
  rows: number;
  rmse: Estimate;
  mae: Estimate;
  /** The mean residual, and the share of the events that are predicted too high. */
  bias: Estimate;
  above: Estimate;
  /** The truth's standard deviation, which is the RMSE of the best constant. */
  spread: number;
  /** From the widest interval to the narrowest. */
  coverage: Coverage[];
  /** For each predicted quantile, the share of the events whose truth is below it. */
  below: Estimate[];
  /** A model's training and test events share the ranges. */
  residuals: Histogram;
  /** The weight by prediction and, running fastest, by truth. Both axes have this range. */
  density: { low: number; high: number; bins: number; weights: number[] };
}

/** How one model does on one set of events. With several classes, all but `classes` is of the discriminant. */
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
  classes?: ClassPerformance;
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
