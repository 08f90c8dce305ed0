import { InputError } from '../contract/errors.ts';
import type { Classifier, Ensemble, Folds } from '../contract/model/classifier.ts';
import { type Frame, memoryColumn, memoryFrame, selectColumns } from '../frames/frame.ts';
import { allRows, filterRows, type Rows } from '../numerics/rows.ts';
import { eventFolds } from './event-folds.ts';
import { predictorMargins } from './predictors.ts';
import { preprocess } from './steps.ts';
import { treeMargins } from './trees.ts';

/** Holds a sum of scores clear of 0, where its logarithm would not be finite. */
const LARGEST_MARGIN = 700;

function ensembleMargins(
  { combines, intercept, members }: Ensemble,
  frame: Frame,
  rows?: Rows,
): Float64Array {
  const parts = members.map(({ inputs, classifier }) =>
    margins(classifier, selectColumns(frame, inputs), rows),
  );
  const [signal, background] = [0, 1].map(() => new Float64Array(parts[0].length));
  members.forEach(({ weight }, member) => {
    const own = parts[member];
    for (let event = 0; event < own.length; event++) {
      if (combines === 'margins') signal[event] += weight * own[event];
      else {
        // Each class's share is summed apart, so that scores near 1 keep their order.
        const odds = Math.exp(Math.min(Math.max(own[event], -LARGEST_MARGIN), LARGEST_MARGIN));
        signal[event] += weight * (odds / (1 + odds));
        background[event] += weight / (1 + odds);
      }
    }
  });
  return signal.map(
    (sum, event) => intercept + (combines === 'margins' ? sum : Math.log(sum / background[event])),
  );
}

function foldMargins({ members }: Folds, frame: Frame, rows = allRows(frame.rowCount)): Float64Array {
  const folds = eventFolds(frame, rows, members.length);
  const byFold = members.map((member, fold) =>
    margins(
      member,
      frame,
      filterRows(rows, (row) => folds[row] === fold),
    ),
  );
  const taken = members.map(() => 0);
  return new Float64Array(rows).map((row) => byFold[folds[row]][taken[folds[row]]++]);
}

function uncheckedMargins({ steps = [], predictor }: Classifier, frame: Frame, rows?: Rows): Float64Array {
  if (predictor.kind === 'ensemble') return ensembleMargins(predictor, frame, rows);
  if (predictor.kind === 'folds') return foldMargins(predictor, frame, rows);
  if (predictor.kind !== 'trees') return predictorMargins(predictor, preprocess(steps, frame, rows));
  if (steps.length === 0) return treeMargins(predictor, frame, rows);
  const inputs = preprocess(steps, frame, rows).map((values) => memoryColumn('', values));
  return treeMargins(predictor, memoryFrame(inputs));
}

/** The log-odds of signal for each of `rows`, or for every row. The frame's columns are the model's features. */
export function margins(classifier: Classifier, frame: Frame, rows?: Rows): Float64Array {
  const found = uncheckedMargins(classifier, frame, rows);
  for (let position = 0; position < found.length; position++) {
    if (!Number.isFinite(found[position]))
      throw new InputError('The model is damaged: it gives a score that is not a number.');
  }
  return found;
}
