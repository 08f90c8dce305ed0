import { z } from 'zod';
import type { Analysis } from '../../analysis.ts';
import type { Estimate } from '../../performance.ts';
import type { SettingValues } from '../../settings.ts';
import { weightingOf } from '../../design.ts';
import { EVERY_TARGET, runKind } from '../kind.ts';
import { designToFit } from '../train.ts';
import type { Dropped } from './pruning.ts';
import type { FeaturePair, Ranking } from './ranking.ts';

/** A small BDT, for searches that train many times. It is named wherever a learner can be. */
export const QUICK_LEARNER = 'quick';

export function givenSettings({ selectorSettings }: Analysis, selector: string): SettingValues {
  return Object.hasOwn(selectorSettings, selector) ? selectorSettings[selector] : {};
}

export function candidatesOf({ features }: Analysis, without: readonly string[] = []): string[] {
  const excluded = new Set(without);
  return features.filter((name) => !excluded.has(name));
}

export type Verdict = 'confirmed' | 'tentative' | 'rejected';

/** The least, the three quartiles and the greatest. */
export type Box = [number, number, number, number, number];

export interface BorutaPlot {
  kind: 'boruta';
  runs: number;
  /** Importances over the forests that each was in, as Z scores. A hit is a forest in which it beat every shadow. */
  features: { name: string; verdict: Verdict; hits: number; runs: number; box: Box }[];
  bestShadow: Box;
}

export interface EliminationStep {
  size: number;
  /** The mean over the folds, and its standard error. */
  auc: Estimate;
}

export interface EliminationPlot {
  kind: 'elimination';
  /** From the most features to the fewest. */
  steps: EliminationStep[];
  /** Sizes, once the curve is complete. */
  marks: { best: number; withinError: number; chosen: number } | null;
  /** The candidates, best first, from the last elimination on all the events. Hidden pairs take no part in it. */
  order?: string[];
}

export interface SearchStep {
  size: number;
  score: number;
  /** The best score so far. */
  best: number;
}

export interface SearchPlot {
  kind: 'search';
  /** The titles of the axes. */
  step: string;
  score: string;
  steps: SearchStep[];
  /**
   * The whole search repeated without each outer fold: by step, the AUC that it claimed for its best set, and that
   * set's AUC on the fold left out. The gap is what the search overfitted.
   */
  outer: { claimed: number[]; heldOut: number[]; estimate: Estimate } | null;
}

export type SelectorPlot =
  | BorutaPlot
  | EliminationPlot
  | SearchPlot
  | { kind: 'ranking'; ranking: Ranking; sigmas: number }
  | { kind: 'pruning'; dropped: Dropped[] };

export interface Selection {
  selected: string[];
  plot: SelectorPlot;
  /** The steps taken, and anything that the user might not expect. */
  notes: string[];
  /** Kept because they separate only together. */
  pairs?: FeaturePair[];
}

/** Whether a selector judges sets of features by training on them, and so has work for a cluster. */
export const hasTrials = ({ settings }: { settings: object }): boolean => 'model' in settings;

/** Each live point is the whole plot so far. */
export const select = runKind<Selection, SelectorPlot>()({
  version: 4,
  title: 'Selecting features',
  targets: EVERY_TARGET,
  options: z.object({
    selector: z.string(),
    /** Features that take no part, such as those that the user has unticked. */
    without: z.array(z.string()).optional(),
  }),
  request: (analysis, { selector, without }) => {
    const settings = givenSettings(analysis, selector);
    const design = designToFit(analysis, String(settings.model ?? QUICK_LEARNER));
    return {
      input: { selector, settings, design },
      parts: ['train'],
      columns: candidatesOf(analysis, without),
      weights: weightingOf(design),
    };
  },
});
