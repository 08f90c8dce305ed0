// Brodley and Friedl (1999): unlike learners, each cross-validated, vote on every training event's label.
import { mean } from 'd3-array';
import { designOf, type LearnerChoice } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import type { Filtered } from '../../contract/model/details.ts';
import { scoreOf } from '../../statistics/scores.ts';
import { stageOf } from '../../contract/progress.ts';
import { type Frame, targetKind } from '../../frames/frame.ts';
import { argsort } from '../../kernels/sort.ts';
import { gather } from '../../kernels/gather.ts';
import { classCounts } from '../../frames/classes.ts';
import { kFolds } from '../../frames/folds.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { filterRows, type Rows } from '../../numerics/rows.ts';
import { balancedSet } from '../balance.ts';
import { findLearner } from '../index.ts';
import type { FitContext } from '../learner.ts';
import { evaluator, outOfFoldMargins } from '../trials.ts';
import type { FitNode, NodeContext } from './node.ts';

/** As in the paper, one voter has trees, one has neighbours and one is linear, so that their mistakes differ. */
const VOTERS: LearnerChoice[] = [
  { learner: 'bdt', settings: { trees: 100, depth: 4, rate: 0.1, patience: 0 } },
  { learner: 'knn', settings: { events: 20_000 } },
  { learner: 'logistic', settings: { scaling: 'gaussianise' } },
];
const FOLDS = 5;
const MAX_SHOWN = 200;

/** For each voter, by frame row, the score from a model that did not train on the row. */
function votes(frame: Frame, rows: Rows, { seed, report, fit }: NodeContext): Float32Array[] {
  const { evaluate, usableFold } = evaluator(fit, frame, balancedSet(frame, rows).rows);
  const folds = kFolds(FOLDS, deriveSeed(seed, 'filter'));
  if (!folds.every(usableFold))
    throw new InputError(`The label filter needs at least ${FOLDS} training events of each class.`);
  const trials = VOTERS.map(designOf).flatMap((design) =>
    folds.map((fold, index) => ({ design, fold, seed: deriveSeed(seed, 'voter', index) })),
  );
  return outOfFoldMargins(frame, evaluate(trials, report), FOLDS).map(
    (margins) => new Float32Array(margins.map(scoreOf)),
  );
}

function mostDoubted(frame: Frame, removed: Rows, scores: Float32Array[]): Filtered['events'] {
  const meanScore = (row: number): number => mean(scores, (own) => own[row]) ?? 0.5;
  const trust = new Float64Array(removed).map((row) => -Math.abs(meanScore(row) - frame.labels[row]));
  const worst = gather(removed, argsort(trust).subarray(0, MAX_SHOWN));
  const columns = frame.columns.map((column) => gather(column.values(), worst));
  const { entries } = frame.identity();
  return Array.from(worst, (row, position) => ({
    sample: frame.samples[row],
    entry: entries[row],
    signal: frame.labels[row] === 1,
    score: meanScore(row),
    values: columns.map((values) => (Number.isFinite(values[position]) ? values[position] : null)),
  }));
}

/** It sees only the rows that it is given, so it never touches an event that a model is tested on. */
export const fitFiltered: FitNode<'filter'> = ({ rule, children: [child] }, frame, rows, context) => {
  const { seed, report, fit } = context;
  if (targetKind(frame) !== 'binary')
    throw new InputError('The label filter is for two classes only. Set filter to none.');
  const scores = votes(frame, rows, { ...context, report: stageOf(report, 0, 2, 'Filtering labels') });
  const doubts = (own: Float32Array, row: number): boolean =>
    frame.labels[row] === 1 ? own[row] < 0.5 : own[row] > 0.5;
  const needed = rule === 'consensus' ? VOTERS.length : Math.ceil(VOTERS.length / 2);
  const isRemoved = (row: number): boolean => scores.filter((own) => doubts(own, row)).length >= needed;
  const removed = filterRows(rows, isRemoved);
  const [lost, had] = [classCounts(frame, removed), classCounts(frame, rows)];
  if (lost.some((count, label) => count === had[label])) {
    throw new InputError(
      'The label filter removed every event of one class, as the features do not tell them apart. Turn it off.',
    );
  }
  const filtered: Filtered = {
    background: { removed: lost[0], of: had[0] },
    signal: { removed: lost[1], of: had[1] },
    voters: VOTERS.map(({ learner }, voter) => ({
      title: findLearner(learner).title,
      doubted: filterRows(rows, (row) => doubts(scores[voter], row)).length,
    })),
    events: mostDoubted(frame, removed, scores),
  };
  const kept = filterRows(rows, (row) => !isRemoved(row));
  // Unlike a stage, this passes the learner's live points on.
  const secondHalf: FitContext['report'] = ({ fraction, ...rest }) =>
    report({ ...rest, fraction: (1 + (fraction ?? 0)) / 2 });
  return { ...fit(child, frame, kept, { seed, report: secondHalf }), filtered };
};
