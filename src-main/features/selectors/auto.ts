import { ascending } from 'd3-array';
import { partOf, type Report, stageOf } from '../../contract/progress.ts';
import { type Likeness, pruningSettings } from '../../contract/runs/features/pruning.ts';
import { rankingSettings } from '../../contract/runs/features/ranking.ts';
import type { Scored } from '../../metrics/scored.ts';
import type { Fold } from '../../frames/folds.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import { validationFolds } from '../../validation/cross-validate.ts';
import { curvePlot, eliminate, eliminationCurve, sizesFrom, smallestWithinError } from '../elimination.ts';
import { likenesses } from '../redundancy.ts';
import { type Shortlist, shortlist } from '../shortlist.ts';
import { everyEvent } from '../table.ts';
import { meanDifference, sampledFrame, type Trials, trySubset } from '../trial.ts';
import { defineSelector, namesOf, wrapperSettings } from './selector.ts';

const STEP = 0.3;
/** The |Spearman| with a more important feature from which one is suspected of only echoing it. */
const ECHO = 0.6;
const MOST_SUSPECTS = 20;

/**
 * A loss is significant if it is beyond both the tolerance and its own error, taken on the same events. With few
 * events that error is wide enough to hide a real loss, so it excuses at most twice the tolerance.
 */
function isAsGood(scored: Scored[], standard: Scored[], tolerance: number): boolean {
  const loss = meanDifference(standard, scored);
  return loss.value <= Math.max(tolerance, Math.min(loss.error, 2 * tolerance));
}

/** Features that are too weak to beat their probes one by one may still add up to something. */
function shortlistLoses(trials: Trials, folds: (Fold & Shortlist)[], tolerance: number): boolean {
  const loss = meanDifference(
    folds.map((fold) => trySubset(trials, fold.unfiltered, fold)),
    folds.map((fold) => trySubset(trials, fold.candidates, fold)),
  );
  return loss.value > Math.max(tolerance, 2 * loss.error);
}

/** A blurred copy of a strong feature can win more gain than a weak but independent one, so each is tried without. */
function withoutEchoes(
  ranked: number[],
  features: Likeness[],
  tolerance: number,
  score: (subset: number[]) => Scored[],
  report: Report<never>,
): number[] {
  const suspects = ranked
    .filter((column, place) =>
      features[column].spearman.some(
        ([other, value]) => Math.abs(value) > ECHO && ranked.slice(0, place).includes(other),
      ),
    )
    .slice(-MOST_SUSPECTS);
  const standard = suspects.length > 0 ? score(ranked) : [];
  return suspects.reverse().reduce((kept, suspect, done) => {
    report({ fraction: done / suspects.length, message: 'Trying without near-copies' });
    const fewer = kept.filter((column) => column !== suspect);
    return isAsGood(score(fewer), standard, tolerance) ? fewer : kept;
  }, ranked);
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
    const { frame, notes } = sampledFrame(given, settings.events, seed);
    const { tolerance } = settings;
    const trials = { frame, model, seed };
    const rows = allRows(frame.rowCount);
    const features = likenesses(everyEvent(frame), partOf(report, 0, 0.05, 'Correlating'));
    const shortlistOn = (some: Rows, pass: number): Shortlist =>
      shortlist(frame, some, features, settings, {
        seed,
        report: stageOf(partOf(report, 0.05, 0.22), pass, settings.folds + 1),
      });

    // Each fold makes its own shortlist, or noise that passed by luck would flatter the curve.
    const listed = shortlistOn(rows, 0);
    const listedFolds = validationFolds(frame, rows, settings.folds, seed).map((fold, index) => ({
      ...fold,
      ...shortlistOn(fold.train, index + 1),
    }));

    report({ fraction: 0.22, message: 'Checking the shortlist' });
    const list = shortlistLoses(trials, listedFolds, tolerance) ? 'unfiltered' : 'candidates';
    const folds = listedFolds.map((fold) => ({ ...fold, candidates: fold[list] }));
    const sizes = sizesFrom(listed[list].length, STEP);
    const curve = eliminationCurve(trials, folds, sizes, { report: partOf(report, 0.25, 0.7), show });
    const chosen =
      curve.steps.findLast((step) => isAsGood(step.folds, curve.best.folds, tolerance)) ?? curve.best;
    const down = sizes.filter((size) => size >= chosen.size);
    const ranked = eliminate(trials, rows, listed[list], down, partOf(report, 0.7, 0.85));
    const score = (subset: number[]): Scored[] =>
      folds.map((fold) => trySubset(trials, subset.toSorted(ascending), fold));
    const kept = namesOf(frame, withoutEchoes(ranked, features, tolerance, score, partOf(report, 0.85, 1)));

    const { pairs, paired } = listed;
    const { value, error } = chosen.auc;
    const likeChance = value - 0.5 < 3 * error;
    notes.push(
      `Pruning left ${listed.distinct} of ${features.length} features, and ${listed.separating} of those beat their probes.`,
      ...(list === 'unfiltered'
        ? ['The rest add to the AUC together, so elimination started from them all.']
        : []),
      ...pairs.map(
        (pair) => `${pair.features.join(' and ')} separate far better together than apart, and were kept.`,
      ),
      `${pairs.length > 0 ? 'Without them, the' : 'The'} cross-validated AUC is ${value.toFixed(4)} ± ${error.toFixed(4)} with ${chosen.size}, and at best ${curve.best.auc.value.toFixed(4)} with ${curve.best.size}.`,
    );
    if (kept.length < ranked.length)
      notes.push(
        `Of those ${ranked.length}, ${ranked.length - kept.length} only echoed others, and went too.`,
      );
    if (likeChance) notes.push('That is not clearly better than chance.');
    const selected = likeChance && pairs.length > 0 ? paired : [...new Set([...kept, ...paired])];
    const marks = { best: curve.best.size, withinError: smallestWithinError(curve), chosen: chosen.size };
    return { selected, plot: curvePlot(curve.steps, marks), notes, pairs };
  },
});
