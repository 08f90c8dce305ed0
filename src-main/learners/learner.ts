import type { Classifier } from '../contract/model/classifier.ts';
import type { FitDetails } from '../contract/model/details.ts';
import type { CurvePoint, Report } from '../contract/progress.ts';
import type { Method, SettingDeclarations, Settings } from '../contract/settings.ts';
import type { Frame } from '../frames/frame.ts';
import type { Rows } from '../numerics/rows.ts';

export interface TrainingSet {
  frame: Frame;
  /** Both classes are among them, and none has weight 0. */
  rows: Rows;
  /** By frame row: signed, with the classes balanced, and scaled to a mean absolute value of 1 over `rows`. */
  weights: Float64Array;
}

export interface FitContext {
  seed: number;
  report: Report<CurvePoint>;
}

export interface Fitted extends FitDetails {
  classifier: Classifier;
  /** The round that early stopping chose. */
  bestRound?: number;
  /** What the learner did that the user might not expect, such as dropping the sign of weights. */
  notes?: string[];
}

export interface Learner<D extends SettingDeclarations = SettingDeclarations> extends Method {
  settings: D;
  /** Set, to its default, by a learner that needs finite inputs of about unit size. */
  scaling?: 'standardise' | 'gaussianise';
  /** It is given only the events of positive weight, and its result says so. */
  needsPositiveWeights?: true;
  /** The most events that it trains on, where more would take too long. */
  maxEvents?(settings: Settings<D>): number;
  /** Roughly how long it takes to train and to score its events, on two cores. */
  seconds(size: { rows: number; features: number }, settings: Settings<D>): number;
  fit(training: TrainingSet, settings: Settings<D>, context: FitContext): Fitted;
}
