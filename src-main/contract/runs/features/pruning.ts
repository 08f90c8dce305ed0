import { z } from 'zod';
import type { SettingDeclarations, Settings } from '../../settings.ts';
import { EVERY_TARGET, runKind } from '../kind.ts';
import { everyFeature } from './ranking.ts';

/** Weaker correlations are not sent to the window. */
export const LOWEST_THRESHOLD = 0.5;

const threshold = { type: 'number', default: 0.95, min: LOWEST_THRESHOLD, max: 1 } as const;

export const pruningSettings = {
  pearson: {
    ...threshold,
    label: '|Pearson| above',
    help: 'Drops a feature whose linear correlation with a better one is above this.',
  },
  spearman: {
    ...threshold,
    label: '|Spearman| above',
    help: 'Then drops one whose rank correlation is above this, which catches monotone copies.',
  },
} as const satisfies SettingDeclarations;
export type Thresholds = Settings<typeof pruningSettings>;

/** Another feature, by its index, and the correlation with it. */
export type Link = [other: number, correlation: number];

/** How one feature repeats others. It is all that pruning needs, so a threshold can move without a new run. */
export interface FeatureLinks {
  name: string;
  constant: boolean;
  /** Features with identical values share this number. */
  contents: number;
  /** Strongest first. */
  pearson: Link[];
  spearman: Link[];
}

export interface Redundancy {
  features: FeatureLinks[];
  /** Indices into `features`, best ranked first. */
  order: number[];
}

export interface Dropped {
  name: string;
  reason: 'constant' | 'duplicate' | 'pearson' | 'spearman';
  /** The kept feature that stands for it. A constant has none. */
  standIn: string | null;
  /** The feature that it repeats: its stand-in, unless a later step dropped that one too. */
  copyOf: string | null;
  correlation: number | null;
}

export interface Pruning {
  /** Best ranked first. */
  kept: string[];
  dropped: Dropped[];
}

export const redundancy = runKind<Redundancy>()({
  version: 1,
  title: 'Finding copies',
  targets: EVERY_TARGET,
  options: z.object({}),
  request: (analysis) => everyFeature(analysis, {}),
});
