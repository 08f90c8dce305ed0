import { group, quantileSorted, range } from 'd3-array';
import { stageOf } from '../contract/progress.ts';
import {
  type RankedFeature,
  type Ranking,
  type RankingOptions,
  rankingSettings,
} from '../contract/runs/features/ranking.ts';
import { resolveSettings } from '../contract/settings.ts';
import { bootstrapScores, probeScores } from '../kernels/ranking.ts';
import { threadCount } from '../kernels/threads.ts';
import type { TrainingSet } from '../learners/learner.ts';
import { oneRowPerEvent } from '../frames/sampling.ts';
import { effectiveCounts } from '../frames/classes.ts';
import { deriveSeed } from '../numerics/random.ts';
import { spreadOf, type TrialContext } from '../validation/cross-validate.ts';
import { contrastsOf } from './contrasts.ts';
import { eventsOf, levelledColumns } from './levels.ts';

export const DEFAULT_RANKING = resolveSettings(rankingSettings, {});

const SHOWN = 100;

/** Finer levels see more of a shape, and raise the floor of noise. The AUC has no such floor. */
function levelCount({ frame: { labels }, rows, weights }: TrainingSet, { measure }: RankingOptions): number {
  if (measure === 'auc') return 64;
  const fewer = Math.min(...effectiveCounts({ labels, weights }, rows));
  return Math.max(4, Math.min(32, Math.round(Math.cbrt(2 * fewer))));
}

function summarise(name: string, resamples: Float32Array, probes: number[]): RankedFeature {
  const sorted = Array.from(resamples.toSorted());
  const [low, score, high] = [0.025, 0.5, 0.975].map((share) => quantileSorted(sorted, share) ?? 0);
  const shown = (scores: ArrayLike<number>): number[] => Array.from(scores).slice(0, SHOWN);
  return {
    name,
    score,
    low,
    high,
    resamples: shown(resamples),
    probes: { ...spreadOf(probes), scores: shown(probes) },
  };
}

function rankTwoClasses(
  given: TrainingSet,
  options: RankingOptions,
  { seed, report }: TrialContext,
): Ranking {
  const training = oneRowPerEvent(given);
  const { measure, bootstraps, probes } = options;
  const names = training.frame.columns.map(({ name }) => name);
  const events = eventsOf(training);
  const levelling = { levels: levelCount(training, options), missingApart: true };
  const histograms = levelledColumns(training, levelling, stageOf(report, 0, 2, 'Binning')).map(
    (column, index) => ({ ...column, key: deriveSeed(seed, 'column', names[index]) }),
  );
  const bootstrap = { measure, count: bootstraps, seed: deriveSeed(seed, 'bootstrap') };
  const resamples = bootstrapScores(histograms, bootstrap);

  const seeds = range(probes).map((probe) => deriveSeed(seed, 'probe', probe));
  const batch = 8 * threadCount();
  const medians = range(0, probes, batch).flatMap((first) => {
    report({ fraction: (1 + first / probes) / 2, message: 'Scoring probes' });
    return probeScores(histograms, events, seeds.slice(first, first + batch), bootstrap);
  });

  const features = names.map((name, index) => {
    // A constant's scores are rounding errors, which must not compete with those of its probes.
    const nothing = histograms[index].counts.length > 1 ? null : measure === 'auc' ? 0.5 : 0;
    const own = nothing === null ? resamples[index] : resamples[index].fill(nothing);
    return summarise(
      name,
      own,
      medians.map((scores) => nothing ?? scores[index]),
    );
  });
  return { measure, features: features.sort((a, b) => b.score - a.score) };
}

/** Scores each feature over bootstrap resamples, and shuffled copies of it in the same way, on the contrast where it does best. */
export function rankFeatures(training: TrainingSet, options: RankingOptions, context: TrialContext): Ranking {
  const all = contrastsOf(training).flatMap((contrast, index, { length }) => {
    const report = length > 1 ? stageOf(context.report, index, length, contrast.title) : context.report;
    const { features } = rankTwoClasses(contrast, options, { ...context, report });
    return contrast.title ? features.map((feature) => ({ ...feature, contrast: contrast.title })) : features;
  });
  const byName = group(
    all.sort((a, b) => b.score - a.score),
    ({ name }) => name,
  );
  return { measure: options.measure, features: Array.from(byName.values(), ([best]) => best) };
}
