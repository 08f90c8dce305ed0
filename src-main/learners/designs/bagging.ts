import { range } from 'd3-array';
import type { Design } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { Filtered } from '../../contract/model/details.ts';
import { stageOf } from '../../contract/progress.ts';
import type { Frame } from '../../frames/frame.ts';
import { gather, shuffledPositions } from '../../kernels/gather.ts';
import { classCounts } from '../../frames/classes.ts';
import { eventFolds } from '../../models/score.ts';
import { splitFolds } from '../../frames/folds.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { filterRows, type Rows } from '../../numerics/rows.ts';
import { downsampled } from '../../frames/sampling.ts';
import type { FitNode, NodeContext } from './node.ts';

/** A k-fold member is refused with less than this share of the events of a class that even folds would give it. */
const MIN_SHARE = 0.4;

/** An event's copies share its key but perhaps not its ID, so a member leaves out every key that its fold has. */
function outsideEachFold(frame: Frame, rows: Rows, count: number): Rows[] {
  const folds = eventFolds(frame, rows, count);
  const byKey = gather(rows, shuffledPositions(gather(frame.keys, rows), 0));
  const keys = gather(frame.keys, byKey);
  return range(count).map((fold) => {
    const isHeldOut = new Uint8Array(frame.rowCount);
    for (let start = 0, end = 0; start < keys.length; start = end) {
      let inFold = false;
      for (; end < keys.length && keys[end] === keys[start]; end++) inFold ||= folds[byKey[end]] === fold;
      if (inFold) for (let at = start; at < end; at++) isHeldOut[byKey[at]] = 1;
    }
    return filterRows(rows, (row) => isHeldOut[row] === 0);
  });
}

/** The least share of a class that any member trains on. */
function leastShare(frame: Frame, rows: Rows, members: Rows[]): number {
  const all = classCounts(frame, rows);
  return Math.min(
    ...members.flatMap((own) =>
      classCounts(frame, own).map((count, label) => (all[label] > 0 ? count / all[label] : 1)),
    ),
  );
}

/** The rule must stay the ID modulo k, which every export follows, so uneven IDs need another k. */
function kFoldRows(frame: Frame, rows: Rows, count: number): Rows[] {
  const isEven = (members: Rows[]): boolean =>
    leastShare(frame, rows, members) >= MIN_SHARE * (1 - 1 / members.length);
  const members = outsideEachFold(frame, rows, count);
  if (isEven(members)) return members;
  const better = [3, 5, 7, 11].find((other) => isEven(outsideEachFold(frame, rows, other)));
  throw new InputError(
    `The event IDs fall unevenly into ${count} folds: one member would train on only ` +
      `${(100 * leastShare(frame, rows, members)).toFixed(1)}% of a class. ` +
      (better ? `Set members to ${better}.` : 'Choose another event ID, or drop the duplicate rows.'),
  );
}

function fitMembers(
  child: Design,
  frame: Frame,
  memberRows: Rows[],
  { seed, report, fit }: NodeContext,
): { members: Classifier[]; notes: string[]; filtered?: Filtered } {
  const count = memberRows.length;
  const fits = memberRows.map((own, member) => {
    const stage = stageOf(report, member, count, `Member ${member + 1} of ${count}`);
    stage({ fraction: 0 });
    return fit(child, frame, own, { seed: deriveSeed(seed, 'member', member), report: stage });
  });
  const [{ filtered, notes: memberNotes = [] }] = fits;
  const notes = memberNotes.map((note) => `First member: ${note}`);
  if (filtered) notes.push('Each member filtered its own events. Those shown are what the first removed.');
  return { members: fits.map(({ classifier }) => classifier), notes, filtered };
}

/** A bag averages the margins of models that were each trained on their own draw of the rows. */
export const fitBag: FitNode<'bag'> = ({ draw, count, children: [child] }, frame, rows, context) => {
  const { seed } = context;
  const memberRows =
    draw === 'cv'
      ? splitFolds(frame, rows, count, deriveSeed(seed, 'bags')).map(({ train }) => train)
      : range(count).map((member) => downsampled(frame, rows, deriveSeed(seed, 'bag', member)));
  const { members: fitted, ...details } = fitMembers(child, frame, memberRows, context);
  const inputs = range(frame.columns.length);
  const members = fitted.map((classifier) => ({ weight: 1 / count, inputs, classifier }));
  return {
    classifier: { predictor: { kind: 'ensemble', combines: 'margins', intercept: 0, members } },
    ...details,
  };
};

export const fitKFold: FitNode<'kfold'> = ({ count, children: [child] }, frame, rows, context) => {
  const { members, ...details } = fitMembers(child, frame, kFoldRows(frame, rows, count), context);
  details.notes.push(
    `Each event is scored by member (event ID modulo ${count}), which never saw it, so the training scores are out-of-fold too.`,
  );
  return { classifier: { predictor: { kind: 'folds', members } }, ...details };
};
