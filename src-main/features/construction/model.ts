// The small cross-validated BDT that stands for the present model while candidates are judged.
import { range, sort, sum } from 'd3-array';
import { kFolds } from '../../frames/folds.ts';
import type { Frame, FrameColumn } from '../../frames/frame.ts';
import { fitDesign } from '../../learners/fit.ts';
import { evaluator, outOfFoldMargins } from '../../learners/trials.ts';
import { type Scored, scoredEvents } from '../../metrics/scored.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import { gainShares } from '../importance.ts';
import { quickBdt } from '../wrapper.ts';

const FOLDS = 3;
/** Of a wide table it keeps only this many features, the most used first. */
const MAX_FEATURES = 50;

export interface Model {
  columns: FrameColumn[];
  /** They are out of fold, and by frame row. */
  margins: Float64Array;
  folds: Scored[];
  /** Its columns, by their share of the gain of its splits. */
  mostUsed: FrameColumn[];
}

/** The scores of a model that has no features. */
export const unscored = (frame: Frame, rows: Rows): Scored =>
  scoredEvents(frame, new Float64Array(rows.length), rows);

const byShare = (columns: FrameColumn[], shares: (number[] | null)[]): FrameColumn[] =>
  sort(range(columns.length), (at) => -sum(shares, (own) => own?.[at])).map((at) => columns[at]);

/** Every model of a search has the same folds and seed, so that two differ by their columns and not by luck. */
export function modelOf(sample: Frame, columns: FrameColumn[], seed: number): Model {
  const frame = { ...sample, columns };
  const specs = kFolds(FOLDS, deriveSeed(seed, 'construction'));
  const { evaluate, foldOf } = evaluator(fitDesign, frame);
  if (columns.length === 0) {
    const folds = specs.map((spec) => unscored(frame, foldOf(spec).heldOut));
    return { columns, margins: new Float64Array(frame.rowCount), folds, mostUsed: [] };
  }
  const design = quickBdt(frame.rowCount);
  const outcomes = [...evaluate(specs.map((fold) => ({ design, fold, seed })))];
  return {
    columns,
    margins: outOfFoldMargins(frame, outcomes, FOLDS)[0],
    folds: outcomes.map(({ sides }) => sides[0].events),
    mostUsed: byShare(
      columns,
      outcomes.map(({ classifier }) => gainShares(classifier, columns.length)),
    ),
  };
}

/** The model of the features. One fit first finds those of a wide table that matter. */
export function firstModel(sample: Frame, columns: FrameColumn[], seed: number): Model {
  if (columns.length <= MAX_FEATURES) return modelOf(sample, columns, seed);
  const { rowCount } = sample;
  const context = { seed, report: () => undefined };
  const { classifier } = fitDesign(quickBdt(rowCount), { ...sample, columns }, allRows(rowCount), context);
  const ranked = byShare(columns, [gainShares(classifier, columns.length)]);
  return modelOf(sample, ranked.slice(0, MAX_FEATURES), seed);
}
