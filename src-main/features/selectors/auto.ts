import { InputError } from '../../contract/errors.ts';
import { stageOf } from '../../contract/progress.ts';
import {
  type Likeness,
  prune,
  pruningSettings,
  type Thresholds,
} from '../../contract/runs/features/pruning.ts';
import { beatsProbes, type FeaturePair, rankingSettings } from '../../contract/runs/features/ranking.ts';
import { type Frame, selectColumns } from '../../frames/frame.ts';
import { balancedSet } from '../../learners/balance.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import { validationFolds } from '../../validation/cross-validate.ts';
import { type JobContext, partOf } from '../context.ts';
import {
  type Candidates,
  type Curve,
  curvePlot,
  eliminate,
  eliminationCurve,
  sizesFrom,
  smallestWithinError,
} from '../elimination.ts';
import { screenPairs } from '../pairs.ts';
import { DEFAULT_RANKING, rankFeatures } from '../ranking.ts';
import { likenesses, rankOrder } from '../redundancy.ts';
import { meanDifference, subsample } from '../trial.ts';
import { defineSelector, namesOf, wrapperSettings } from './selector.ts';

const STEP = 0.3;
const MOST_PINNED_PAIRS = 5;
/** A pair is pinned when each feature alone gives less than this share of what both give. */
const ALONE_SHARE = 0.1;

interface Shortlist extends Candidates {
  pairs: FeaturePair[];
  /** How many features were left by pruning, and how many of those beat their probes. */
  distinct: number;
  separating: number;
}

/** The strongest pairs that a short BDT might never discover, as neither feature offers a first split. */
function hiddenPairs(pairs: FeaturePair[]): FeaturePair[] {
  const hidden: FeaturePair[] = [];
  for (const pair of pairs) {
    const repeats = hidden.some(({ features }) => features.some((name) => pair.features.includes(name)));
    if (!repeats && Math.max(...pair.alone) < ALONE_SHARE * pair.together) hidden.push(pair);
  }
  return hidden.slice(0, MOST_PINNED_PAIRS);
}

/** The features that survive pruning and that separate on `rows`, alone or in a pair. */
function shortlist(
  frame: Frame,
  rows: Rows,
  features: Likeness[],
  settings: Thresholds & { sigmas: number },
  { seed, report }: JobContext,
): Shortlist {
  const indices = new Map(features.map(({ name }, index) => [name, index]));
  const indicesOf = (names: string[]): number[] =>
    [...new Set(names)].flatMap((name) => indices.get(name) ?? []);
  const training = balancedSet(frame, rows);
  const ranking = rankFeatures(training, DEFAULT_RANKING, { seed, report: stageOf(report, 0, 2, 'Ranking') });
  const { kept } = prune({ features, order: rankOrder(features, ranking) }, settings);
  if (kept.length === 0) throw new InputError('Every feature is constant, so there is nothing to select.');
  const passing = new Set(
    ranking.features.filter((one) => beatsProbes(one, settings.sigmas)).map(({ name }) => name),
  );
  const separating = kept.filter((name) => passing.has(name));

  const distinct = { ...training, frame: selectColumns(frame, indicesOf(kept)) };
  const { pairs } = screenPairs(distinct, stageOf(report, 1, 2, 'Screening pairs'));
  const hidden = hiddenPairs(pairs);
  const names = [...separating, ...pairs.flatMap((pair) => pair.features)];
  return {
    columns: indicesOf(names.length > 0 ? names : kept.slice(0, 1)),
    pinned: indicesOf(hidden.flatMap((pair) => pair.features)),
    pairs: hidden,
    distinct: kept.length,
    separating: separating.length,
  };
}

/** A loss is significant if it is beyond both the tolerance and its own error, taken on the same events. */
function smallestAsGood({ steps, best }: Curve, tolerance: number): Curve['best'] {
  const asGood = steps.findLast(({ folds }) => {
    const loss = meanDifference(best.folds, folds);
    return loss.value <= Math.max(tolerance, loss.error);
  });
  return asGood ?? best;
}

export const auto = defineSelector({
  name: 'auto',
  title: 'Auto',
  summary:
    'Prunes, ranks, looks for pairs, and eliminates down to the smallest set that loses no significant AUC.',
  settings: {
    tolerance: {
      type: 'number',
      label: 'Tolerance',
      help: 'The AUC that may be given up for a smaller set.',
      default: 0.001,
      min: 0,
      max: 0.5,
    },
    ...pruningSettings,
    sigmas: rankingSettings.sigmas,
    ...wrapperSettings({ events: 100_000, folds: 3 }),
  },
  select(given, settings, { model, seed, report, show }) {
    const { frame, notes } = subsample(given, settings.events);
    const trials = { frame, model, seed };
    const rows = allRows(frame.rowCount);
    const features = likenesses(
      balancedSet(frame, rows),
      stageOf(partOf(report, 0, 0.05), 0, 1, 'Correlating'),
    );
    const shortlistOn = (some: Rows, pass: number): Shortlist =>
      shortlist(frame, some, features, settings, {
        seed,
        report: partOf(
          partOf(report, 0.05, 0.25),
          pass / (settings.folds + 1),
          (pass + 1) / (settings.folds + 1),
        ),
      });

    // Each fold makes its own shortlist, or noise that passed by luck would flatter the curve.
    const listed = shortlistOn(rows, 0);
    const folds = validationFolds(frame, rows, settings.folds, seed).map((fold, index) => ({
      ...fold,
      ...shortlistOn(fold.train, index + 1),
    }));
    const sizes = sizesFrom(listed, STEP);
    const curve = eliminationCurve(trials, folds, sizes, { report: partOf(report, 0.25, 0.8), show });
    const chosen = smallestAsGood(curve, settings.tolerance);
    const down = sizes.filter((size) => size >= chosen.size);
    const kept = eliminate(trials, rows, listed, down, partOf(report, 0.8, 1));

    const { value, error } = chosen.auc;
    notes.push(
      `Pruning left ${listed.distinct} of ${features.length} features, and ${listed.separating} of those beat their probes.`,
      ...listed.pairs.map((pair) => `${pair.features.join(' and ')} separate only together, and were kept.`),
      `Cross-validated AUC: ${value.toFixed(4)} ± ${error.toFixed(4)} with ${chosen.size}, and at best ${curve.best.auc.value.toFixed(4)} with ${curve.best.size}.`,
    );
    if (value - 0.5 < 3 * error)
      notes.push('That is not clearly better than chance: these features may be noise.');
    const marks = { best: curve.best.size, withinError: smallestWithinError(curve), chosen: chosen.size };
    return {
      selected: namesOf(frame, kept),
      plot: curvePlot(curve.steps, marks),
      notes,
      pairs: listed.pairs,
    };
  },
});
