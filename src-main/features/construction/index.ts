// What a search gains can be measured only on events that it never saw, so it is repeated within folds.
import type { Design } from '../../contract/design.ts';
import { partOf, type Report, stageOf } from '../../contract/progress.ts';
import type { Formula } from '../../contract/recipe.ts';
import type { Construction, ConstructionInput, Proposal } from '../../contract/runs/features/construction.ts';
import { foldFinder } from '../../frames/folds.ts';
import { type Frame, memoryColumn } from '../../frames/frame.ts';
import { extract, sampleRows } from '../../frames/sampling.ts';
import { fitDesign } from '../../learners/fit.ts';
import { evaluator, type Outcome, type Trial } from '../../learners/trials.ts';
import { aucMetric } from '../../metrics/auc.ts';
import type { Scored } from '../../metrics/scored.ts';
import { allRows } from '../../numerics/rows.ts';
import { foldTrials, type TrialContext } from '../../validation/cross-validate.ts';
import { meanEstimate, meanImprovement } from '../wrapper.ts';
import { evaluatorOf } from './evaluate.ts';
import { unscored } from './model.ts';
import { eventLimit, readable, searchFormulas } from './search.ts';

const FOLDS = 5;
/** Folds are scored until they have held out this many events. */
const ENOUGH_HELD_OUT = 10_000;
/** With more features, one fit costs more than the search, and one fold must do. */
const MAX_FEATURES_FOR_ALL_FOLDS = 200;
const MAX_EVENTS_MEASURED = 150_000;

/** A member of a combination names its features, so it must be told of the new ones. */
function taking(design: Design, names: string[]): Design {
  const features = design.features && [...design.features, ...names];
  if (design.kind === 'learner') return { ...design, features };
  return { ...design, features, children: design.children.map((child) => taking(child, names)) } as Design;
}

function withFormulas(frame: Frame, formulas: Formula[], trial: Trial, report: Report<never>): Outcome {
  const valuesOf = evaluatorOf(readable(frame));
  const added = formulas.map(({ name, expression }) => memoryColumn(name, valuesOf(expression)));
  const design = taking(
    trial.design,
    formulas.map(({ name }) => name),
  );
  const { evaluate } = evaluator(fitDesign, { ...frame, columns: [...frame.columns, ...added] });
  const [outcome] = evaluate([{ ...trial, design }], report);
  return outcome;
}

/** Evaluates trials as an `Evaluator` does, each with the formulas that a search finds on its own training rows. */
export function* constructingInFolds(
  frame: Frame,
  input: ConstructionInput,
  seed: number,
  trials: Trial[],
  report: Report<never> = () => undefined,
): Generator<Outcome> {
  const { foldOf } = foldFinder(frame, allRows(frame.rowCount));
  const folds = trials.map(({ fold }) => foldOf(fold));
  for (const [index, trial] of trials.entries()) {
    const stage = stageOf(report, index, trials.length, trial.message);
    const { formulas } = searchFormulas(frame, folds[index].train, input, {
      seed,
      report: partOf(stage, 0, 0.8),
    });
    yield { ...withFormulas(frame, formulas, trial, partOf(stage, 0.8, 1)), index };
  }
}

/** The events on which the gain is measured: all, unless they are too many. */
function measuredPart(frame: Frame, seed: number): Frame {
  const rows = sampleRows(frame, allRows(frame.rowCount), eventLimit(frame, MAX_EVENTS_MEASURED), seed);
  if (rows.length === frame.rowCount) return frame;
  const { columns, ...part } = extract(readable(frame), rows);
  const { length } = frame.columns;
  return { ...part, columns: columns.slice(0, length), auxiliary: columns.slice(length) };
}

export function construct(
  all: Frame,
  input: ConstructionInput & { estimate: boolean },
  { seed, report }: TrialContext<Proposal>,
): Construction {
  if (!input.estimate)
    return { ...searchFormulas(all, allRows(all.rowCount), input, { seed, report }), auc: null };
  const frame = measuredPart(all, seed);
  const { evaluate, foldOf } = evaluator(fitDesign, frame);
  const isWide = frame.columns.length > MAX_FEATURES_FOR_ALL_FOLDS;
  const count = isWide ? 1 : Math.ceil((FOLDS * ENOUGH_HELD_OUT) / frame.rowCount);
  const trials = foldTrials(input.design, FOLDS, seed)
    .slice(0, count)
    .map((trial) => ({ ...trial, message: 'Measuring the gain on events that the search did not see' }));
  // Where the search takes only a sample anyway, it takes it from outside the one fold, and need not be repeated.
  const { train } = foldOf(trials[0].fold);
  const isShared =
    trials.length === 1 && train.length >= Math.min(input.search.events, 0.8 * eventLimit(frame, Infinity));
  const share = isShared ? 0.6 : 1 / (trials.length + 1);
  const found = searchFormulas(frame, isShared ? train : allRows(frame.rowCount), input, {
    seed,
    report: (progress) => report({ ...progress, fraction: share * (progress.fraction ?? 0) }),
  });

  const heldOut = (outcomes: Iterable<Outcome>): Scored[] =>
    Array.from(outcomes, ({ sides }) => sides[0].events);
  const [early, late] = [partOf(report, share, share + 0.1), partOf(report, share + 0.1, 1)];
  const before =
    frame.columns.length > 0
      ? heldOut(evaluate(trials, early))
      : trials.map(({ fold }) => unscored(frame, foldOf(fold).heldOut));
  let after = before;
  if (found.formulas.length > 0) {
    after = isShared
      ? heldOut([withFormulas(frame, found.formulas, trials[0], late)])
      : heldOut(constructingInFolds(frame, input, seed, trials, late));
  }
  const auc = {
    before: meanEstimate(aucMetric, before).value,
    after: meanEstimate(aucMetric, after).value,
    gain: meanImprovement(aucMetric, after, before),
    events: before.reduce((total, { labels }) => total + labels.length, 0),
  };
  return { ...found, auc };
}
