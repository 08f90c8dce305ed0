import { ascending } from 'd3-array';
import type { Estimate } from '../../contract/performance.ts';
import { partOf, type Report, stageOf } from '../../contract/progress.ts';
import { type FeatureLinks, pruningSettings } from '../../contract/runs/features/pruning.ts';
import { rankingSettings } from '../../contract/runs/features/ranking.ts';
import { withArticle } from '../../contract/target.ts';
import { estimateText, figureText } from '../../contract/wording.ts';
import type { Frame } from '../../frames/frame.ts';
import { effectiveCounts } from '../../frames/classes.ts';
import type { Scored } from '../../metrics/scored.ts';
import { type FoldSpec, kFolds } from '../../frames/folds.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import { batches } from '../../numerics/slices.ts';
import { eliminate, eliminationCurve, sizesFrom } from '../elimination.ts';
import { featureLinks } from '../redundancy.ts';
import { type Shortlist, shortlist } from '../shortlist.ts';
import { everyEvent } from '../table.ts';
import { meanEstimate, meanImprovement, unitOf, type Wrapper, wrapperOf } from '../wrapper.ts';
import { sampleFrame } from '../../frames/sampling.ts';
import { defineSelector, namesOf, wrapperSettings } from './selector.ts';

const STEP = 0.3;
/** From this |Spearman| with a more important feature, one is suspected of being a near-copy of it. */
const MIN_COPY_CORRELATION = 0.6;
const MAX_SUSPECTS = 20;
const TOLERANCE = 0.001;

/**
 * A loss is significant if it is beyond both the tolerance and its own error, taken on the same events. With few
 * events that error is wide enough to hide a real loss, so it excuses at most twice the tolerance.
 */
function isTolerable({ value, error }: Estimate, tolerance: number): boolean {
  return value <= Math.max(tolerance, Math.min(error, 2 * tolerance));
}

/**
 * One event of the rarer class can move the AUC by one over their number. Where that is well beyond the tolerance,
 * some small set is bound to look as good by luck.
 */
function canResolve(frame: Frame, tolerance: number): boolean {
  return 1 / Math.min(...effectiveCounts(frame)) <= 3 * Math.max(tolerance, TOLERANCE);
}

/** Features that are too weak to beat their probes one by one may still add up to something. */
function shortlistLoses(
  wrapper: Wrapper,
  folds: (Shortlist & { fold: FoldSpec })[],
  tolerance: number,
): boolean {
  const trials = (['unfiltered', 'candidates'] as const).flatMap((list) =>
    folds.map((own) => wrapper.trial(own[list], own.fold)),
  );
  const [unfiltered, listed] = batches(wrapper.heldOut(trials), folds.length);
  const loss = meanImprovement(wrapper.metric, unfiltered, listed);
  return (
    loss.value >
    Math.max(tolerance * unitOf(wrapper.metric, meanEstimate(wrapper.metric, listed).value), 2 * loss.error)
  );
}

/** A blurred copy of a strong feature can win more gain than a weak but independent one, so each is tried without. */
function withoutNearCopies(
  wrapper: Wrapper,
  folds: FoldSpec[],
  ranked: number[],
  features: FeatureLinks[],
  tolerance: number,
  report: Report<never>,
): { kept: number[]; loss: number } {
  const { metric, trial } = wrapper;
  const score = (subset: number[]): Scored[] =>
    wrapper.heldOut(folds.map((fold) => trial(subset.toSorted(ascending), fold)));
  const suspects = ranked
    .filter((column, place) =>
      features[column].spearman.some(
        ([other, value]) => Math.abs(value) > MIN_COPY_CORRELATION && ranked.slice(0, place).includes(other),
      ),
    )
    .slice(-MAX_SUSPECTS);
  const standard = suspects.length > 0 ? score(ranked) : [];
  let best = { kept: ranked, loss: 0 };
  for (const [done, suspect] of suspects.reverse().entries()) {
    report({ fraction: done / suspects.length, message: 'Trying without near-copies' });
    const kept = best.kept.filter((column) => column !== suspect);
    const loss = meanImprovement(metric, standard, score(kept));
    if (isTolerable(loss, tolerance)) best = { kept, loss: loss.value };
  }
  return best;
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
      help: 'The AUC that may be given up for a smaller set, or the share by which the log-loss or RMSE may grow.',
      default: TOLERANCE,
      min: 0,
      max: 0.5,
    },
    ...pruningSettings,
    sigmas: rankingSettings.sigmas,
    ...wrapperSettings({ events: 100_000, folds: 3 }),
  },
  select(given, settings, context) {
    const { seed, report, show } = context;
    const { frame, notes } = sampleFrame(given, settings.events, seed);
    const wrapper = wrapperOf(context.design, frame, context);
    const { metric } = wrapper;
    const features = featureLinks(everyEvent(frame), partOf(report, 0, 0.05, 'Correlating'));
    const shortlistOn = (some: Rows, pass: number): Shortlist =>
      shortlist(frame, some, features, settings, {
        seed,
        report: stageOf(partOf(report, 0.05, 0.22), pass, settings.folds + 1),
      });

    // Each fold makes its own shortlist, or noise that passed by luck would flatter the curve.
    const specs = kFolds(settings.folds, seed);
    const listed = shortlistOn(allRows(frame.rowCount), 0);
    const listedFolds = specs.map((fold, index) => ({
      fold,
      ...shortlistOn(wrapper.foldOf(fold).train, index + 1),
    }));

    report({ fraction: 0.22, message: 'Checking the shortlist' });
    const list = shortlistLoses(wrapper, listedFolds, settings.tolerance) ? 'unfiltered' : 'candidates';
    const folds = listedFolds.map((fold) => ({ ...fold, candidates: fold[list] }));
    const sizes = sizesFrom(listed[list].length, STEP);
    const curve = eliminationCurve(wrapper, folds, sizes, { report: partOf(report, 0.25, 0.7), show });
    const mayShrink = canResolve(frame, settings.tolerance);
    const tolerance = settings.tolerance * unitOf(metric, curve.best.auc.value);
    const smallest = curve.steps.findLast((step) =>
      isTolerable(meanImprovement(metric, curve.best.folds, step.folds), tolerance),
    );
    const chosen = mayShrink ? (smallest ?? curve.best) : curve.steps[0];
    const { left: ranked, plot } = eliminate(
      wrapper,
      listed[list],
      curve,
      chosen.size,
      partOf(report, 0.7, 0.85),
    );
    const { kept, loss } = mayShrink
      ? withoutNearCopies(wrapper, specs, ranked, features, tolerance, partOf(report, 0.85, 1))
      : { kept: ranked, loss: 0 };

    const { pairs, paired } = listed;
    const { value, error } = chosen.auc;
    const likeChance = metric.chance !== undefined && metric.direction * (value - metric.chance) < 3 * error;
    notes.push(
      `Pruning left ${listed.distinct} of ${features.length} features, and ${listed.separating} of those beat their probes.`,
      ...(list === 'unfiltered'
        ? [`The rest add to the ${metric.title} together, so elimination started from them all.`]
        : []),
      ...pairs.map(
        (pair) => `${pair.features.join(' and ')} separate far better together than apart, and were kept.`,
      ),
      `${pairs.length > 0 ? 'Without them, the' : 'The'} cross-validated ${metric.title} is ${estimateText(chosen.auc)} with ${chosen.size}, and at best ${figureText(curve.best.auc.value)} with ${curve.best.size}.`,
    );
    if (kept.length < ranked.length)
      notes.push(
        `Of those ${ranked.length}, ${ranked.length - kept.length} only echoed others and went too, which leaves ${kept.length} at ${withArticle(metric)} of about ${figureText(value - metric.direction * loss)}.`,
      );
    if (!mayShrink)
      notes.push(
        'There are too few events to show that a smaller set loses nothing. A higher tolerance would accept one.',
      );
    if (likeChance) notes.push('That is not clearly better than chance.');
    const selected =
      likeChance && pairs.length > 0 ? paired : [...new Set([...namesOf(frame, kept), ...paired])];
    const order = [...new Set([...namesOf(frame, kept), ...plot.order])];
    return { selected, plot: { ...plot, order }, notes, pairs };
  },
});
