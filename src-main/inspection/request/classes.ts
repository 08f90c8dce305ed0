import { InputError } from '../../contract/errors.ts';
import { namedClasses } from '../../contract/target.ts';
import { listed } from '../../contract/wording.ts';
import { guessClasses, guessLackingLabel } from '../guesses/classes.ts';
import type { Draft } from '../guesses/draft.ts';
import { completeLabel } from '../guesses/label.ts';
import {
  classLabel,
  columnFor,
  groupTestSamples,
  guessSeveralClasses,
  sayClasses,
  setRegression,
} from '../guesses/target.ts';
import type { DataRequest } from './request.ts';

export async function setClasses(
  draft: Draft,
  { label: given, target, classWeights, needsClasses, guess }: DataRequest,
  undecided: string[],
): Promise<void> {
  if (target !== undefined) return setRegression(draft, columnFor(draft, 'target', target), undecided);
  if (classWeights) draft.edit({ target: { kind: 'classes', weights: classWeights } });
  if (classWeights && !given) return guessSeveralClasses(draft, undecided);
  if (!given) {
    if (guess)
      await guessLackingLabel(
        draft,
        draft.analysis.samples.map(({ name }) => name),
      );
    const rival = guess ? await guessClasses(draft, undecided, needsClasses) : null;
    if (rival === null || !needsClasses) return;
    throw new InputError(
      `The classes could be the files, or the values of "${rival}". Give --signal and --background, or --label ${rival}.`,
    );
  }
  const label = { ...given, column: columnFor(draft, 'label', given.column) };
  const labelled = draft.analysis.samples.filter(({ role }) => role === 'labelled').map(({ name }) => name);
  if (labelled.length === 0)
    throw new InputError(
      'A label splits the files given without --signal or --background, and there are none.',
    );
  const lacking = draft.events.column(label.column).absentFrom.filter((name) => labelled.includes(name));
  // A pair of trees named for their classes needs no label, and may well be tested on a table that has one.
  draft.editSamples(({ name }) => lacking.includes(name) && { role: 'data' });
  if (guess && lacking.length > 0) await guessClasses(draft, lacking, false);
  const unplaced = draft.analysis.samples.filter(
    ({ name, role }) => lacking.includes(name) && role !== 'signal' && role !== 'background',
  );
  if (unplaced.length > 0)
    throw new InputError(
      `The label "${label.column}" is not in every file of ${listed(unplaced.map(({ name }) => name))}.`,
    );
  const having = labelled.filter((name) => !lacking.includes(name));
  if (classWeights) return draft.edit({ label: await classLabel(draft, having, label) });
  const completed = await completeLabel(draft, having, label);
  if (completed.problem !== null) {
    throw new InputError(
      `${completed.problem}${completed.label.signal.length > 0 ? ' Choose with --signal-value and --background-value.' : ''}`,
    );
  }
  draft.edit({ label: completed.label });
}

export function finishClasses(draft: Draft, weights: Record<string, number>): void {
  groupTestSamples(draft);
  sayClasses(draft);
  const names = namedClasses(draft.analysis).map(({ name }) => name);
  const unknown = Object.keys(weights).find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `--class-weight names "${unknown}", which is no class. Choose from ${listed(names)}.`,
    );
}
