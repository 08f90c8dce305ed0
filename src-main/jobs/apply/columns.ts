// The columns that a model adds to a table, and their names.
import { SCORE } from '../../contract/apply.ts';
import type { ApplyOptions } from '../../contract/data/calls.ts';
import { InputError } from '../../contract/errors.ts';
import type { Model } from '../../contract/model/file.ts';
import { FACTOR } from '../../contract/reweighting.ts';
import type { ValueType } from '../../contract/sources.ts';
import { capOf, outputNames } from '../../contract/target.ts';
import type { BatchColumn } from '../../io/batch.ts';
import { factorOf, scoreOf } from '../../statistics/scores.ts';

/** What one model says of some rows. */
export interface Scored {
  /** NaN where a row fails the preselection. */
  margins: Float64Array;
  scores: Float64Array;
  /** 1 at or above the cut. */
  signal: Int32Array;
  /** The columns of an explanation, and last each class's score or each quantile. */
  more: Float64Array[];
  /** Where the rows are objects, the first of each entry. */
  offsets?: Uint32Array;
  best?: Int32Array;
  counts: { scored: number; signal: number };
}

export function classify([margins, ...more]: Float64Array[], cut: number): Scored {
  const scores = new Float64Array(margins.length);
  const signal = new Int32Array(margins.length);
  let [scored, selected] = [0, 0];
  for (let row = 0; row < margins.length; row++) {
    const score = (scores[row] = scoreOf(margins[row]));
    selected += signal[row] = +(score >= cut);
    scored += +!Number.isNaN(score);
  }
  return { margins, scores, signal, more, counts: { scored, signal: selected } };
}

export interface ResultColumn {
  name: string;
  type: ValueType;
  of(scored: Scored): BatchColumn['values'];
}

export type ColumnChoices = Pick<ApplyOptions, 'raw' | 'addRaw' | 'threshold' | 'bestPerEvent'>;

const PREDICTION = 'prediction';
const DISCRIMINANT = 'discriminant';

const passedOf = ({ margins }: Scored): Int32Array =>
  new Int32Array(margins.length).map((_, row) => Number(!Number.isNaN(margins[row])));

/** Under a suffix each is named as a shifted copy of the nominal column, so that it is recognised as one. */
export function resultColumns(
  { raw, addRaw, threshold, bestPerEvent }: ColumnChoices,
  score: string,
  suffix: string | null,
  hasCuts: boolean,
  { target, points = [] }: Pick<Model, 'target' | 'points'>,
): ResultColumn[] {
  const isValue = target?.kind === 'values';
  if (isValue && (raw || addRaw || bestPerEvent || threshold !== null))
    throw new InputError('That model predicts a value, so it has no log-odds, threshold or best candidate.');
  const cap = capOf(target);
  const stem = isValue && score === SCORE ? (cap ? FACTOR : PREDICTION) : score;
  const main =
    target?.kind !== 'classes' ? stem : score === SCORE ? DISCRIMINANT : `${DISCRIMINANT}_${score}`;
  const first: ResultColumn = {
    name: main,
    type: 'float64',
    of: (it) =>
      cap ? it.margins.map((margin) => factorOf(margin, cap)) : raw || isValue ? it.margins : it.scores,
  };
  const others = (target ? outputNames(target) : []).map((name, at, { length }): ResultColumn => ({
    name: `${stem}_${name}`,
    type: 'float64',
    of: ({ more }) => more.at(at - length) ?? new Float64Array(),
  }));
  const columns = isValue ? [first, ...others] : [...others, first];
  const addMark = (mark: string, of: ResultColumn['of']): unknown =>
    columns.push({ name: score === SCORE ? mark : `${score}_${mark}`, type: 'int32', of });
  if (addRaw) columns.push({ name: `raw_${main}`, type: 'float64', of: ({ margins }) => margins });
  if (hasCuts) addMark('passed', passedOf);
  if (threshold !== null) addMark('signal', ({ signal }) => signal);
  for (const { name, cut } of points)
    addMark(name, ({ scores }) => new Int32Array(scores.length).map((_, row) => Number(scores[row] >= cut)));
  if (bestPerEvent) addMark('best', ({ best }) => best as Int32Array);
  const ending = suffix === null ? '' : suffix.replace(/^_?/, '_');
  return columns.map((column) => ({ ...column, name: column.name + ending }));
}

export const explainedColumns = (names: string[]): ResultColumn[] =>
  names.map((name, at) => ({ name, type: 'float64', of: ({ more }) => more[at] ?? new Float64Array() }));
