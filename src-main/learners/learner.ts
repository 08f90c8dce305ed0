import { InputError } from '../contract/errors.ts';
import type { Classifier } from '../contract/model/classifier.ts';
import type { FitDetails } from '../contract/model/details.ts';
import type { CurvePoint, Report } from '../contract/progress.ts';
import type { Method, SettingDeclarations, Settings } from '../contract/settings.ts';
import { type Frame, targetKind, type TrainingSet } from '../frames/frame.ts';
import type { Rows } from '../numerics/rows.ts';

export type { TrainingSet };

export interface FitContext {
  seed: number;
  report: Report<CurvePoint>;
  /** The BDT and the network minimise this objective in place of the target's default. No other learner takes one. */
  objective?: string;
  /** A learner that stops early asks this once after each round, and on yes ends as if that were its last. */
  isLate?(): boolean;
}

export interface Fitted extends FitDetails {
  classifier: Classifier;
  /** Early stopping chose this round. */
  bestRound?: number;
  /** These say what the learner did that the user might not expect, such as dropping the sign of weights. */
  notes?: string[];
  /** These rows have margins, in their order, from models that did not train on them. */
  outOfFold?: { rows: Rows; margins: Float64Array };
}

export interface Learner<D extends SettingDeclarations = SettingDeclarations> extends Method {
  settings: D;
  /** A learner that needs finite inputs of about unit size sets this to its default scaling. */
  scaling?: 'standardise' | 'gaussianise';
  /** It learns several classes with a model for each against the rest, and so is only ever given two. */
  againstRest?: true;
  /** It is given only the events of positive weight, and its result says so. */
  needsPositiveWeights?: true;
  /** It trains on at most this many events, where more would take too long. */
  maxEvents?(settings: Settings<D>): number;
  /** Estimates how long it takes to train and to score its events, on two cores. */
  seconds(size: { rows: number; features: number }, settings: Settings<D>): number;
  fit(training: TrainingSet, settings: Settings<D>, context: FitContext): Fitted;
}

export function requireTarget({ name, targets = ['binary'] }: Learner, frame: Frame): void {
  const kind = targetKind(frame);
  if (targets.includes(kind)) return;
  throw new InputError(`The model "${name}" cannot learn a ${kind} target, only ${targets.join(' or ')}.`);
}
