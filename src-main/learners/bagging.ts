import { range } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import type { Classifier } from '../contract/model/classifier.ts';
import { stageOf } from '../contract/progress.ts';
import type { Frame } from '../frames/frame.ts';
import { classCounts } from '../metrics/scored.ts';
import { eventFolds } from '../models/event-folds.ts';
import { splitFolds } from '../frames/folds.ts';
import { deriveSeed } from '../numerics/random.ts';
import { filterRows, type Rows } from '../numerics/rows.ts';
import type { CommonSettings } from './common-settings.ts';
import type { FitContext, Fitted } from './learner.ts';
import { drawRows } from './training-set.ts';

type Method = Exclude<CommonSettings['ensemble'], 'none'>;

/** All of the rarer class, and as many of the commoner. */
export function downsampled(frame: Frame, rows: Rows, seed: number): Rows {
  const fewest = Math.min(...classCounts(frame, rows));
  return fewest === 0 ? rows : drawRows(frame, rows, [fewest, fewest], seed);
}

function outsideEachFold(frame: Frame, rows: Rows, count: number): Rows[] {
  const folds = eventFolds(frame, count);
  return range(count).map((fold) => {
    const outside = filterRows(rows, (row) => folds[row] !== fold);
    if (outside.length > 0 || rows.length === 0) return outside;
    throw new InputError(
      `Every event ID leaves ${fold} when divided by ${count}, so there is only one fold. Choose another number of members.`,
    );
  });
}

function memberRows(method: Method, count: number, frame: Frame, rows: Rows, seed: number): Rows[] {
  switch (method) {
    case 'downsampled':
      return range(count).map((member) => downsampled(frame, rows, deriveSeed(seed, 'bag', member)));
    case 'cv':
      return splitFolds(frame, rows, count, deriveSeed(seed, 'bags')).map(({ train }) => train);
    case 'kfold':
      return outsideEachFold(frame, rows, count);
  }
}

function averageOf(classifiers: Classifier[], features: number): Classifier {
  const members = classifiers.map((classifier) => ({
    weight: 1 / classifiers.length,
    inputs: range(features),
    classifier,
  }));
  return { predictor: { kind: 'ensemble', combines: 'margins', intercept: 0, members } };
}

/** Several models of one learner, each trained on its own part of the rows. */
export function fitEnsemble(
  method: Method,
  count: number,
  frame: Frame,
  rows: Rows,
  { seed, report }: FitContext,
  fitMember: (rows: Rows, context: FitContext) => Fitted,
): Fitted {
  const fits = memberRows(method, count, frame, rows, seed).map((own, member) => {
    const stage = stageOf(report, member, count, `Member ${member + 1} of ${count}`);
    stage({ fraction: 0 });
    return fitMember(own, { seed: deriveSeed(seed, 'member', member), report: stage });
  });
  const members = fits.map(({ classifier }) => classifier);
  const [{ filtered, notes: memberNotes = [] }] = fits;
  const notes = memberNotes.map((note) => `First member: ${note}`);
  if (filtered) notes.push('Each member filtered its own events. Those shown are what the first removed.');
  if (method !== 'kfold') return { classifier: averageOf(members, frame.columns.length), notes, filtered };
  notes.push(
    `Each event is scored by member (event ID modulo ${count}), which never saw it, so the training scores are out-of-fold too.`,
  );
  return { classifier: { predictor: { kind: 'folds', members } }, notes, filtered };
}
