// The files that a run leaves for saved sessions, and for the runs that study its model.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Model } from '../../contract/model/file.ts';
import { modelFile, withoutCut } from '../../formats/model-file.ts';
import { parseVersioned } from '../../formats/versioned-json.ts';
import { hasBothClasses, twoSided } from '../../frames/classes.ts';
import { readArray } from '../../frames/files.ts';
import type { Frame } from '../../frames/frame.ts';
import { ownColumns } from '../../learners/designs/node.ts';
import { project } from '../../metrics/discriminant.ts';
import type { Scored } from '../../metrics/scored.ts';
import { marginsFrom, outputs } from '../../models/score.ts';
import { allRows, filterRows, type Rows } from '../../numerics/rows.ts';

export type ScoredPart = 'train' | 'test';

/** A model is judged on the held-out events, where those have both classes. */
export const judgedPart = ({ test }: Record<ScoredPart, Frame>): ScoredPart =>
  hasBothClasses(test) ? 'test' : 'train';

export const resultPath = (folder: string): string => join(folder, 'result.json');
export const modelPath = (folder: string): string => join(folder, 'model.json');
/** A reweighter with its folds kept apart, for the events that it was learned from. */
export const foldedModelPath = (folder: string): string => join(folder, 'folded-model.json');
export const marginsPath = (folder: string, part: ScoredPart): string => join(folder, `${part}-margins.f64`);

const testDigestPath = (folder: string): string => join(folder, 'test-events.sha256');

function digest(frame: Frame): string {
  const { keys, labels, weights, target } = twoSided(frame);
  const truths = target.kind === 'values' ? target.values : labels;
  return createHash('sha256').update(keys).update(truths).update(weights).digest('hex');
}

function filledIn(all: Float64Array, rows: Rows, values: Float64Array): Float64Array {
  rows.forEach((row, position) => (all[row] = values[position]));
  return all;
}

export function isTestedOn(folder: string, test: Frame): boolean {
  return readFileSync(testDigestPath(folder), 'utf8') === digest(test);
}

/** The training margins are those of `rows`, or else of all. Any other event's is stored as NaN. */
export function storeModel(
  folder: string,
  model: Omit<Model, 'cut'>,
  { train, test }: Record<ScoredPart, Frame>,
  scored: Record<ScoredPart, Float64Array>,
  rows?: Rows,
): void {
  writeFileSync(testDigestPath(folder), digest(test));
  writeFileSync(modelPath(folder), withoutCut(model));
  writeFileSync(
    marginsPath(folder, 'train'),
    rows ? filledIn(new Float64Array(train.rowCount).fill(NaN), rows, scored.train) : scored.train,
  );
  writeFileSync(marginsPath(folder, 'test'), scored.test);
}

/** Checked like any other, as it may have come in a colleague's session. */
export function storedModel(folder: string): Model {
  return parseVersioned(modelFile, readFileSync(modelPath(folder), 'utf8'), 'A model in this session');
}

export function storedMargins(folder: string, part: ScoredPart): Float64Array {
  return readArray(marginsPath(folder, part), Float64Array);
}

/** The margins of a classifier, or the predictions of a regression. The frame has at least the model's features. */
export const modelMargins = (
  { classifier, recipe, target }: Model,
  frame: Frame,
  rows?: Rows,
): Float64Array => marginsFrom(classifier, outputs(classifier, ownColumns(recipe, frame), rows), target);

/** The frame's events with all of the model's outputs. It has at least the model's features, and the same classes. */
export function predictedBy({ classifier, recipe, target }: Model, frame: Frame): Scored {
  const found = outputs(classifier, ownColumns(recipe, frame));
  return project(
    found,
    frame,
    undefined,
    undefined,
    target?.kind === 'values' ? target.quantiles : undefined,
  );
}

/** Of every training event, scoring now those that were left unscored. The frame has at least the model's features. */
export function trainingMargins(folder: string, train: Frame): Float64Array {
  const stored = storedMargins(folder, 'train');
  if (!stored.includes(NaN)) return stored;
  const rows = filterRows(allRows(stored.length), (row) => Number.isNaN(stored[row]));
  return filledIn(stored, rows, modelMargins(storedModel(folder), train, rows));
}
