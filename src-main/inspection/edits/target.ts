import { setRole } from '../../contract/data/edits.ts';
import type { TargetOptions } from '../../contract/data/calls.ts';
import { InputError } from '../../contract/errors.ts';
import { lossIn, targetColumn } from '../../contract/target.ts';
import { listed } from '../../contract/wording.ts';
import { guessClasses } from '../guesses/classes.ts';
import type { Draft } from '../guesses/draft.ts';
import { guessFeatures } from '../guesses/features.ts';
import {
  classLabel,
  columnFor,
  groupTestSamples,
  guessSeveralClasses,
  sayClasses,
  setRegression,
} from '../guesses/target.ts';

/** Gives the samples that a regression learned from, which are left without a class. Its losses go with it. */
function endRegression(draft: Draft, column: string): string[] {
  const { samples, settings } = draft.analysis;
  const kept = Object.entries(settings).map(([learner, own]) => [
    learner,
    Object.fromEntries(Object.entries(own).filter(([name]) => !(name in lossIn(own)))),
  ]);
  draft.edit({ ...setRole(draft.analysis, [column], 'ignored'), settings: Object.fromEntries(kept) });
  return samples.filter(({ role }) => role === 'labelled').map(({ name }) => name);
}

async function setClasses(draft: Draft, undecided: string[], expression?: string): Promise<void> {
  const { samples, label, target } = draft.analysis;
  const used = samples
    .filter(({ name, role }) => role !== 'data' || undecided.includes(name))
    .map(({ name }) => name);
  if (expression === undefined) {
    // The groups take the place of a label's values.
    if (label) draft.edit(setRole(draft.analysis, [label.column], 'ignored'));
    await guessSeveralClasses(draft, used);
  } else {
    const column = columnFor(draft, 'label', expression);
    const lacking = draft.events.column(column).absentFrom.filter((name) => used.includes(name));
    if (lacking.length > 0) throw new InputError(`"${column}" is not in every file of ${listed(lacking)}.`);
    const signal = label?.column === column ? label.signal : undefined;
    draft.edit({
      ...setRole(draft.analysis, [column], 'ignored'),
      label: await classLabel(draft, used, { column, signal }),
    });
    draft.editSamples(({ name }) => used.includes(name) && { role: 'labelled' });
  }
  draft.edit({ target: target?.kind === 'classes' ? target : { kind: 'classes', weights: {} } });
  groupTestSamples(draft);
  sayClasses(draft);
}

export async function setTarget(draft: Draft, { kind, expression }: TargetOptions): Promise<void> {
  const { samples, label } = draft.analysis;
  const earlier = targetColumn(draft.analysis);
  // Where nothing has a class yet, every sample is there to be learned from.
  let undecided = samples.every(({ role }) => role === 'data') ? samples.map(({ name }) => name) : [];
  if (earlier !== null && kind !== 'regression') undecided = endRegression(draft, earlier);
  if (kind === 'multiclass') await setClasses(draft, undecided, expression);
  else if (kind === 'binary') {
    draft.edit({ target: null });
    await guessClasses(draft, undecided, true);
  } else if (expression === undefined)
    throw new InputError('Choose the column to predict, or type a formula.');
  else setRegression(draft, columnFor(draft, 'target', expression), undecided);
  const stored = [earlier, label?.column].filter((name): name is string =>
    draft.events.schema.stored.has(name ?? ''),
  );
  await guessFeatures(draft, stored);
}
