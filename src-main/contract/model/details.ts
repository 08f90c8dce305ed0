// What a fit has to show besides its scores. Each part is there only for the models that it suits.
import type { LearnerChoice } from '../design.ts';
import type { ByClass } from '../histogram.ts';

export interface Coefficients {
  /** With the `raw` coefficients it gives the margin. Null, as they are, for Gaussianised features. */
  intercept: number | null;
  /** `scaled` is per standard deviation, so that features can be compared, and `raw` per unit of the feature. */
  terms: { name: string; scaled: number; raw: number | null }[];
}

/** The straight cuts for one signal efficiency. The efficiencies are those of the training events. */
export interface CutSet {
  signalEfficiency: number;
  backgroundEfficiency: number;
  /** The model's score for events that pass these cuts and no tighter ones. */
  score: number;
  /** Passed when low ≤ value < high. Null leaves that side open. */
  cuts: { name: string; low: number | null; high: number | null; missingPasses: boolean }[];
  /** All of them as one cut, to copy. */
  expression: string;
}

export interface RemovedEvent {
  /** An index into the analysis's samples. */
  sample: number;
  entry: number;
  signal: boolean;
  /** The voters' mean score. */
  score: number;
  /** One for each feature. Null is missing. */
  values: (number | null)[];
}

/** What a filter for mislabelled events took out of the training events. */
export interface Filtered extends ByClass<{ removed: number; of: number }> {
  /** How many events each voter took for the other class. */
  voters: { title: string; doubted: number }[];
  /** The most doubted, worst first. */
  events: RemovedEvent[];
}

/** A member's design in the terms that users type, as results show it. */
export type MemberSummary =
  (LearnerChoice & { features: string[] }) | { method: string; members: MemberSummary[] };

export interface FitDetails {
  coefficients?: Coefficients;
  /** Those of each category that has some, with its shift in the intercept. `where` names it: "category is 1". */
  byCategory?: { where: string; coefficients: Coefficients }[];
  /** Tightest first. */
  cutSets?: CutSet[];
  filtered?: Filtered;
  /** Of a forest: each training event scored by the trees that left it out. The accuracy is unweighted. */
  outOfBag?: { auc: number; accuracy: number };
  /** Of an average, a stack or a blend: each member, with its weight. */
  members?: { design: MemberSummary; weight: number }[];
  /** Its performance is then that of run `from`, which held events out, and must be labelled as an earlier estimate. */
  retrained?: { from: string; events: number };
}

/** What training one learner, with the analysis's settings, would take. */
export interface TrainingEstimate {
  learner: string;
  /** Rough, and with scoring. */
  seconds: number;
  /** Set when there are more events than is practical. It trains on `events` of them, unless its setting of that name is raised. */
  subsample: { events: number; message: string } | null;
}
