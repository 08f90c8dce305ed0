import type { Design } from '../../../contract/design.ts';
import { InputError } from '../../../contract/errors.ts';
import type { Classifier } from '../../../contract/model/classifier.ts';
import { ownColumns } from '../../../learners/designs/node.ts';
import { fitDesign } from '../../../learners/fit.ts';
import { margins } from '../../../models/score.ts';
import { allRows, filterRows } from '../../../numerics/rows.ts';
import { thinRows } from '../../../frames/sampling.ts';
import type { RunCode, RunContext } from '../../run.ts';
import { isTestedOn, storedMargins, storedModel } from '../model-folder.ts';
import { trainAndMeasure } from '../train.ts';
import { designOfResult, trainedResult } from './used-model.ts';

const CHECKED_EVENTS = 2000;
/** A margin may have been stored by another processor, or by another release. */
const ROUNDING = 1e-4;

/** With another split it may have trained on these test events, and with another formula its inputs would differ. */
function sharesEvents(
  folder: string,
  design: Design,
  classifier: Classifier,
  frames: RunContext['frames'],
): boolean {
  const stored = storedMargins(folder, 'train');
  if (!isTestedOn(folder, frames.test) || stored.length !== frames.train.rowCount) return false;
  const rows = thinRows(
    filterRows(allRows(stored.length), (row) => !Number.isNaN(stored[row])),
    CHECKED_EVENTS,
  );
  return margins(classifier, ownColumns(design, frames.train), rows).every(
    (margin, position) => Math.abs(margin - stored[rows[position]]) < ROUNDING,
  );
}

export const combineRun: RunCode<'combine'> = ({ method }, context) => {
  const { frames, used } = context;
  const members = used.map(({ result }) => designOfResult(trainedResult(result)));
  const classifiers = used.map(({ folder }) => storedModel(folder).classifier);
  if (!used.every(({ folder }, index) => sharesEvents(folder, members[index], classifiers[index], frames))) {
    throw new InputError(
      'These models were trained on different events, or with different formulas. Train the older ones again to combine them.',
    );
  }
  return trainAndMeasure({ learner: method, settings: {} }, context, (fit) =>
    fitDesign({ kind: method, children: members }, frames.train, allRows(frames.train.rowCount), {
      ...fit,
      trained: classifiers,
    }),
  );
};
