import { InputError } from '../contract/errors.ts';
import { stageOf } from '../contract/progress.ts';
import type { FeatureLinks, Thresholds } from '../contract/runs/features/pruning.ts';
import { prune } from '../statistics/pruning.ts';
import { beatsProbes, type FeaturePair } from '../contract/runs/features/ranking.ts';
import { type Frame, selectColumns } from '../frames/frame.ts';
import { balancedSet } from '../learners/balance.ts';
import type { Rows } from '../numerics/rows.ts';
import type { TrialContext } from '../validation/cross-validate.ts';
import { screenPairs } from './pairs.ts';
import { DEFAULT_RANKING, rankFeatures } from './ranking.ts';
import { rankOrder } from './redundancy.ts';

export interface Shortlist {
  /** The columns to eliminate among. There is always one. */
  candidates: number[];
  /** Every column that pruning left, but for those of hidden pairs. */
  unfiltered: number[];
  /** The hidden pairs to keep, and the features that are kept for them. */
  pairs: FeaturePair[];
  paired: string[];
  /** How many features were left by pruning, and how many of those beat their probes. */
  distinct: number;
  separating: number;
}

const MAX_PAIRED = 10;
/** In bits. A weaker pair adds well under 0.001 to the AUC. */
const MIN_PAIR_GAIN = 0.002;

/**
 * Neither feature offers a tree a first split, so a short BDT finds such a pair only by luck. That luck would drown the
 * differences that elimination looks for, so these pairs take no part in it.
 */
const isHidden = ({ alone, together }: FeaturePair): boolean => Math.max(...alone) < together / 10;

/** The strongest pairs first. One adds only those of its features that are not much like any kept before. */
function keepPairs(hidden: FeaturePair[], features: FeatureLinks[]): Pick<Shortlist, 'pairs' | 'paired'> {
  const pairs: FeaturePair[] = [];
  const paired: string[] = [];
  const covered = new Set<string>();
  for (const pair of hidden.filter(({ together }) => together >= MIN_PAIR_GAIN)) {
    const added = features.filter(({ name }) => pair.features.includes(name) && !covered.has(name));
    if (added.length === 0 || paired.length + added.length > MAX_PAIRED) continue;
    pairs.push(pair);
    for (const { name, spearman } of added) {
      paired.push(name);
      covered.add(name);
      for (const [other] of spearman) covered.add(features[other].name);
    }
  }
  return { pairs, paired };
}

/** The features that survive pruning and that separate on `rows`, alone or in a pair. */
export function shortlist(
  frame: Frame,
  rows: Rows,
  features: FeatureLinks[],
  settings: Thresholds & { sigmas: number },
  { seed, report }: TrialContext,
): Shortlist {
  const training = balancedSet(frame, rows);
  const ranking = rankFeatures(training, DEFAULT_RANKING, { seed, report: stageOf(report, 0, 2, 'Ranking') });
  const { kept } = prune({ features, order: rankOrder(features, ranking) }, settings);
  if (kept.length === 0) throw new InputError('Every feature is constant, so there is nothing to select.');
  const separating = ranking.features
    .filter((feature) => beatsProbes(feature, settings.sigmas) && kept.includes(feature.name))
    .map(({ name }) => name);

  const columnsOf = (names: string[]): number[] =>
    [...new Set(names)].map((name) => features.findIndex((feature) => feature.name === name));
  const distinct = { ...training, frame: selectColumns(frame, columnsOf(kept)) };
  const found = screenPairs(distinct, stageOf(report, 1, 2, 'Screening pairs')).pairs;
  const { pairs, paired } = keepPairs(found.filter(isHidden), features);
  const partners = found.filter((pair) => !isHidden(pair)).flatMap((pair) => pair.features);
  const names = [...separating, ...partners].filter((name) => !paired.includes(name));
  const candidates = columnsOf(names.length > 0 ? names : kept.slice(0, 1));
  const hidden = found.filter(isHidden).flatMap((pair) => pair.features);
  const unfiltered = [
    ...new Set([...candidates, ...columnsOf(kept.filter((name) => !hidden.includes(name)))]),
  ];
  return { candidates, unfiltered, pairs, paired, distinct: kept.length, separating: separating.length };
}
