import { z } from 'zod';
import type { Analysis } from '../../analysis.ts';
import { resolveSettings, type SettingDeclarations, type Settings } from '../../settings.ts';
import { EVERY_TARGET, runKind, type RunRequest } from '../kind.ts';
import { signalWeighting } from '../../design.ts';

export const MEASURES = ['gain', 'gini', 'separation', 'auc'] as const;
export type Measure = (typeof MEASURES)[number];

export const MEASURE_TITLES: Record<Measure, string> = {
  gain: 'Information gain (bits)',
  gini: 'Gini decrease',
  separation: 'Separation ⟨S²⟩',
  auc: 'AUC',
};

export const rankingSettings = {
  measure: {
    type: 'choice',
    label: 'Measure',
    help: 'How well one feature separates: information gain, Gini decrease, separation ⟨S²⟩ or AUC.',
    default: 'gain',
    choices: MEASURES,
  },
  bootstraps: {
    type: 'integer',
    label: 'Bootstraps',
    help: 'The resamples behind each median and interval.',
    default: 100,
    min: 1,
    max: 10_000,
  },
  probes: {
    type: 'integer',
    label: 'Probes',
    help: 'The shuffles of its own column that a feature is compared with.',
    default: 100,
    min: 30,
    max: 1000,
  },
  sigmas: {
    type: 'number',
    label: 'Keep line (σ)',
    help: 'A feature is kept if it is this many standard deviations above its probes.',
    default: 3,
    min: 0,
    max: 20,
  },
} as const satisfies SettingDeclarations;

/** What a ranking is computed from. The keep line is drawn afterwards, so moving it needs no new run. */
export type RankingOptions = Omit<Settings<typeof rankingSettings>, 'sigmas'>;

export function rankingSettingsOf(analysis: Analysis): Settings<typeof rankingSettings> {
  return resolveSettings(rankingSettings, analysis.selectorSettings.probes ?? {});
}

export interface RankedFeature {
  name: string;
  /** With several classes or a regression, the two sets of events that it tells apart best, and is scored on. */
  contrast?: string;
  /** The median over the bootstrap resamples, and their central 95%. */
  score: number;
  low: number;
  high: number;
  /** The scores of up to 100 resamples. */
  resamples: number[];
  /** The median scores of its shuffled copies. `scores` holds up to 100 of them. */
  probes: { mean: number; sd: number; scores: number[] };
}

export interface Ranking {
  measure: Measure;
  /** Best first. */
  features: RankedFeature[];
}

export function keepLine({ probes }: RankedFeature, sigmas: number): number {
  return probes.mean + sigmas * probes.sd;
}

export function beatsProbes(feature: RankedFeature, sigmas: number): boolean {
  return feature.score > keepLine(feature, sigmas);
}

/** Asks for every feature of the training events, whether it is ticked or not. */
export function everyFeature<Input>(analysis: Analysis, input: Input): RunRequest<Input> {
  return { input, parts: ['train'], columns: analysis.features, weights: signalWeighting(analysis) };
}

export const rank = runKind<Ranking>()({
  version: 2,
  title: 'Ranking',
  targets: EVERY_TARGET,
  lane: 'short',
  options: z.object({}),
  request: (analysis) => {
    const { measure, bootstraps, probes } = rankingSettingsOf(analysis);
    return everyFeature(analysis, { measure, bootstraps, probes });
  },
});

export interface FeaturePair {
  features: [string, string];
  /** Information gains in bits, from a 4 × 4 histogram and from its two projections. */
  together: number;
  alone: [number, number];
  /** The chance that any of the pairs screened would do as well by luck, at most. */
  p: number;
}

export interface PairScreen {
  screened: number;
  /** Those that gain the most from each other come first. */
  pairs: FeaturePair[];
}

export const screenPairs = runKind<PairScreen>()({
  version: 2,
  title: 'Screening pairs',
  targets: EVERY_TARGET,
  options: z.object({}),
  request: (analysis) => everyFeature(analysis, {}),
});
