// Whatever fits a design on some rows and scores it on others does so through `evaluate`.
import { ascending, greatest } from 'd3-array';
import { choiceOf, type Design, isCombination } from '../contract/design.ts';
import type { Classifier } from '../contract/model/classifier.ts';
import { type Report, stageOf } from '../contract/progress.ts';
import { gather } from '../kernels/gather.ts';
import { type Discriminant, quantilesOf } from '../contract/target.ts';
import { type Fold, foldFinder, type FoldFinder, type FoldSpec } from '../frames/folds.ts';
import { type Frame, selectColumns } from '../frames/frame.ts';
import { sampleRows } from '../frames/sampling.ts';
import { project } from '../metrics/discriminant.ts';
import { findMetric } from '../metrics/index.ts';
import { type Expectation, outputsIn, rankEvents, type Scored } from '../metrics/scored.ts';
import { outputs } from '../models/score.ts';
import { stagedOutputs } from '../models/trees.ts';
import { allRows, type Rows } from '../numerics/rows.ts';
import type { NodeContext } from './designs/node.ts';
import { findLearner } from './index.ts';

/** A trial is plain data, and its outcome depends on nothing else but the frame. */
export interface Trial {
  design: Design;
  /** These are positions among the frame's columns. By default it takes them all. */
  features?: number[];
  fold: FoldSpec;
  seed: number;
  /** These sides of the fold are scored. By default only the held-out one is. */
  sides?: ('train' | 'heldOut')[];
  /** These name the metrics to take on each side. */
  metrics?: string[];
  discriminant?: Discriminant;
  expectation?: Expectation;
  /** A lone learner stops early on the held-out side. That spares it a fit, and flatters the score a little. */
  stopsOnHeldOut?: boolean;
  /** If its fold is not usable it has no outcome, where any other trial would refuse the whole batch. */
  optional?: boolean;
  /** The caller reads only the values, or only those and the events. No more than that comes back from a batch job. */
  reads?: 'values' | 'events';
  /** Progress shows this while it runs. */
  message?: string;
}

export interface Outcome {
  /** This is the trial's position in its batch. */
  index: number;
  /** Where one fit served several numbers of trees, this has the largest. */
  classifier: Classifier;
  /** These follow the trial's sides, and each one's values follow its metrics. */
  sides: { rows: Rows; events: Scored; values: number[] }[];
}

export interface Evaluator extends FoldFinder {
  /** Yields the outcomes in the order of the trials. A caller that stops reading drops the rest of them. */
  evaluate(trials: Trial[], report?: Report<never>): Iterable<Outcome>;
  /** Says that these may soon be evaluated. A cluster then starts on them all at once, and no outcome changes. */
  foresee(trials: Trial[]): void;
}

/** Gives an evaluator that has the trials of `own` done elsewhere. A run calls it for one frame only. */
export type Delegate = (frame: Frame, own: Evaluator) => Evaluator;

/** The training side is scored on this many events at most, as scoring can cost more than fitting. */
const MAX_SCORED = 100_000;

/** The rows of each side that a trial scores. */
export const scoredRows = (frame: Frame, fold: Fold, { sides = ['heldOut'] }: Trial): Rows[] =>
  sides.map((side) => (side === 'train' ? sampleRows(frame, fold.train, MAX_SCORED, 0) : fold.heldOut));

const treesOf = ({ design }: Trial): number => Number(choiceOf(design).settings.trees);

/** Gives the same text for trials, or designs, that differ only in a number of trees that no early stop overrides. */
export function sharedFit(trial: Pick<Trial, 'design'>): string {
  if (isCombination(trial.design)) return JSON.stringify(trial);
  const { learner, settings } = choiceOf(trial.design);
  const stopsEarly = settings.patience ?? findLearner(learner).settings.patience?.default;
  return JSON.stringify(trial, (key, value: unknown) => (key === 'trees' && !stopsEarly ? undefined : value));
}

/** Groups the positions of the neighbouring trials that one fit may serve. */
export function sharedFits(trials: Trial[]): number[][] {
  // An expectation may have a number for each event, so it is compared as an object and not as text.
  const keys = trials.map((trial) =>
    Number.isNaN(treesOf(trial)) ? null : sharedFit({ ...trial, expectation: undefined } as Trial),
  );
  const groups: number[][] = [];
  keys.forEach((key, index) => {
    if (
      key === null ||
      key !== keys[index - 1] ||
      trials[index].expectation !== trials[index - 1].expectation
    )
      groups.push([]);
    groups[groups.length - 1].push(index);
  });
  return groups;
}

/** The caller gives `fit` because the code that fits designs itself evaluates trials, for stacks and filters. */
export function evaluator(fit: NodeContext['fit'], frame: Frame, rows = allRows(frame.rowCount)): Evaluator {
  const { foldOf, usableFold } = foldFinder(frame, rows);

  /** The trials differ only in their number of trees, so plain trees are all read off the largest fit. */
  function run(trials: Trial[], fold: Fold, report: Report<unknown>): Omit<Outcome, 'index'>[] {
    const [{ features, seed, metrics = [], discriminant, expectation, stopsOnHeldOut }] = trials;
    const own = features ? selectColumns(frame, features) : frame;
    const training = fold.weights ? { ...own, weights: fold.weights } : own;
    const validation = stopsOnHeldOut ? fold.heldOut : undefined;
    const fitted = ({ design }: Trial): Classifier =>
      fit(design, training, fold.train, { seed, report, validation }).classifier;
    const largest = greatest(trials, treesOf) ?? trials[0];
    const classifier = fitted(largest);
    const { predictor, steps = [] } = classifier;
    const isStaged = trials.length > 1 && predictor.kind === 'trees' && steps.length === 0;
    const counts = trials.map(treesOf).sort(ascending);
    const scored = scoredRows(frame, fold, trials[0]).map((rows) => ({
      rows,
      stages: isStaged ? stagedOutputs(predictor, own, counts, rows) : null,
    }));
    return trials.map((trial) => {
      const model = isStaged || trial === largest ? classifier : fitted(trial);
      const measured = scored.map(({ rows, stages }) => {
        const logits = stages?.[counts.indexOf(treesOf(trial))] ?? outputs(model, own, rows);
        const events = project(logits, frame, rows, discriminant, quantilesOf(trial.design));
        if (metrics.length === 0) return { rows, events, values: [] };
        const factors = expectation?.factors && gather(expectation.factors, rows);
        const ranked = rankEvents({ ...events, expectation: expectation && { ...expectation, factors } });
        return { rows, events, values: metrics.map((name) => findMetric(name).value(ranked)) };
      });
      return { classifier: model, sides: measured };
    });
  }

  function* evaluate(trials: Trial[], report: Report<never> = () => undefined): Generator<Outcome> {
    // A bad fold is refused before any time is spent on the others.
    for (const { fold, optional } of trials) if (!optional) foldOf(fold);
    const groups = sharedFits(trials);
    for (const [done, indices] of groups.entries()) {
      const group = indices.map((index) => trials[index]);
      const fold = usableFold(group[0].fold);
      if (!fold) continue;
      const outcomes = run(group, fold, stageOf(report, done, groups.length, group[0].message));
      yield* outcomes.map((outcome, position) => ({ ...outcome, index: indices[position] }));
    }
  }
  return { evaluate, foresee: () => undefined, foldOf, usableFold };
}

/** Gives, for each run of `count` outcomes and by frame row, the columns from the one that held the row out. */
function outOfFold(
  frame: Frame,
  outcomes: Iterable<Outcome>,
  count: number,
  columnsOf: (events: Scored) => Float64Array[],
): Float64Array[][] {
  const merged: Float64Array[][] = [];
  for (const { index, sides } of outcomes) {
    const [{ rows, events }] = sides;
    const columns = columnsOf(events);
    const all = (merged[Math.floor(index / count)] ??= columns.map(() => new Float64Array(frame.rowCount)));
    columns.forEach((own, k) => {
      for (let position = 0; position < rows.length; position++) all[k][rows[position]] = own[position];
    });
  }
  return merged;
}

export const outOfFoldMargins = (frame: Frame, outcomes: Iterable<Outcome>, count: number): Float64Array[] =>
  outOfFold(frame, outcomes, count, ({ margins }) => [margins]).flat();

export const outOfFoldOutputs = (
  frame: Frame,
  outcomes: Iterable<Outcome>,
  count: number,
): Float64Array[][] => outOfFold(frame, outcomes, count, outputsIn);
