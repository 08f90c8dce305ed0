import type { Classifier } from '../contract/model/classifier.ts';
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

export interface Fitted {
  classifier: Classifier;
  /** The round that early stopping chose. */
  bestRound?: number;
  /** What the learner did that the user might not expect, such as dropping the sign of weights. */
  notes?: string[];
}

export interface Learner<D extends SettingDeclarations = SettingDeclarations> extends Method {
  settings: D;
  fit(training: TrainingSet, settings: Settings<D>, context: FitContext): Fitted;
}
