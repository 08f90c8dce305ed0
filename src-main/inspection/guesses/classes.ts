import { basename, dirname } from 'node:path';
import type { Sample } from '../../contract/analysis.ts';
import { setRole } from '../../contract/data/edits.ts';
import { standingGuesses } from '../../contract/guesses.ts';
import { targetColumn } from '../../contract/target.ts';
import { listed } from '../../contract/wording.ts';
import type { Draft } from './draft.ts';
import { classesIn, guessLabel, type Label, sayLabel } from './label.ts';
import {
  type ClassHint,
  classHint,
  isCommonplace,
  isDoubtfulLabel,
  processOf,
  useHint,
} from '../../selection/names.ts';
import { fileStem } from './sample-names.ts';

const ROLE_WORDS = { signal: 'Signal', background: 'Background', data: 'Unlabelled' };

function hintOf({ name, sources: [{ path }] }: Sample): ClassHint | null {
  const [own, file, folder] = [name, fileStem(path), basename(dirname(path))].map(classHint);
  // The folder "data" may well hold ttbar_1.root.
  if (name === basename(dirname(path)) && !own?.sure) return file ?? own;
  return own ?? file ?? (folder?.sure ? folder : null);
}

const isOpenAmong =
  (names: readonly string[]) =>
  ({ name, role }: Sample): boolean =>
    names.includes(name) && role === 'data';

/** Where names say nothing, the first process but QCD and its like is taken for the signal if `byOrder`. */
function rolesByName(open: Sample[], decided: Sample[], byOrder: boolean): Map<string, ClassHint['role']> {
  const roles = new Map(open.map((sample) => [sample.name, hintOf(sample)?.role]));
  const has = (role: Sample['role']): boolean =>
    [...roles.values(), ...decided.map((sample) => sample.role)].includes(role);
  const unnamed = open.filter(({ name }) => !roles.get(name));
  const assign = (samples: Sample[], role: ClassHint['role']): void =>
    samples.forEach(({ name }) => roles.set(name, role));

  if (has('labelled')) assign(unnamed, 'data');
  else if (has('signal')) assign(unnamed, 'background');
  else if (has('background') && unnamed.length > 0) assign(unnamed, 'signal');
  else if (byOrder) {
    const unsure = open.filter((sample) => roles.get(sample.name) !== 'data' && !hintOf(sample)?.sure);
    const first = unsure.find(({ name }) => !isCommonplace(name)) ?? unsure[0];
    assign(unsure, 'background');
    assign(
      unsure.filter(({ name }) => processOf(name) === processOf(first.name)),
      'signal',
    );
  }
  const oneClass = !has('labelled') && !(has('signal') && has('background'));
  const alone = oneClass && decided.every(({ role }) => role === 'data');
  return new Map([...roles].map(([name, role]) => [name, alone || !role ? 'data' : role]));
}

/** Tells whether a column named like a label gives the classes, or the files do, or null if that is unclear. */
async function classesFrom(draft: Draft, label: Label, open: Sample[]): Promise<'label' | 'files' | null> {
  const others = draft.analysis.samples.filter(({ role }) => role !== 'data');
  const simulated = open.filter((sample) => hintOf(sample)?.role !== 'data');
  // Parts, years, and training and test files of one process differ only in numbers and in those words.
  const processes = new Set(
    [...simulated, ...others].map(({ name }) =>
      processOf(name).replaceAll(/\b(val|valid|validation|holdout)\b|[\d ]/g, ''),
    ),
  );
  if (processes.size < 2) return 'label';

  const roles = [...rolesByName(open, others, false).values(), ...others.map(({ role }) => role)];
  const namesTell = roles.includes('signal') && roles.includes('background');
  const isDoubtful = isDoubtfulLabel(label.column);
  if (namesTell === isDoubtful) return namesTell ? 'files' : 'label';
  const { absentFrom } = draft.events.column(label.column);
  const having = simulated.filter(({ name }) => !absentFrom.includes(name));
  const held = await Promise.all(having.map(({ name }) => classesIn(draft, name, label)));
  if (isDoubtful) return held.some(({ signal, background }) => signal && background) ? null : 'label';
  // Truth matching leaves background in a file of signal, but puts no signal in a file of background.
  const contradicts = (sample: Sample, index: number): boolean =>
    held[index].signal && hintOf(sample)?.role === 'background';
  return having.some(contradicts) ? null : 'label';
}

/**
 * Gives the named samples a class each, or a label to split them by. A lone sample without one stays unlabelled.
 * So do all where the files and a column disagree, and then it returns that column.
 */
export async function guessClasses(
  draft: Draft,
  names: readonly string[],
  needed: boolean,
): Promise<string | null> {
  const column = targetColumn(draft.analysis);
  if (column !== null) {
    const { absentFrom } = draft.events.column(column);
    draft.editSamples(
      ({ name }) => names.includes(name) && !absentFrom.includes(name) && { role: 'labelled' },
    );
    return null;
  }
  const isOpen = isOpenAmong(names);
  const open = draft.analysis.samples.filter(isOpen);
  const hints = draft.analysis.samples.map((sample) =>
    isOpen(sample) ? hintOf(sample) : { role: sample.role, sure: true },
  );
  const namesTell =
    ['signal', 'background'].every((role) => hints.some((hint) => hint?.role === role)) &&
    hints.some((hint) => hint?.sure);
  const unnamed = open.filter((sample) => !namesTell || !hintOf(sample)).map(({ name }) => name);
  if (!draft.analysis.label && !draft.analysis.target) {
    const label = await guessLabel(draft, unnamed, !needed);
    const from = label ? await classesFrom(draft, label, open) : 'files';
    if (label && from === null) return label.column;
    if (label && from === 'label') {
      draft.edit({ label });
      sayLabel(draft, label);
    }
  }
  const { label } = draft.analysis;
  if (label) {
    const { absentFrom } = draft.events.column(label.column);
    draft.editSamples(
      ({ name }) => unnamed.includes(name) && !absentFrom.includes(name) && { role: 'labelled' },
    );
  }

  guessRoles(draft, names, needed);
  return null;
}

/** Gives a role, by its name, to each of the named samples that has none. */
export function guessRoles(draft: Draft, names: readonly string[], needed = true): void {
  const isOpen = isOpenAmong(names);
  const { samples } = draft.analysis;
  const roles = rolesByName(
    samples.filter(isOpen),
    samples.filter((sample) => !isOpen(sample)),
    needed,
  );
  draft.editSamples(({ name, role }) => ({ role: roles.get(name) ?? role }));
  if (draft.analysis.samples.every(({ role }) => role === 'data')) return;
  for (const [role, word] of Object.entries(ROLE_WORDS)) {
    const given = [...roles.keys()].filter((name) => roles.get(name) === role);
    if (given.length > 0) draft.say(`${word}: ${listed(given)}.`, 'role', given);
  }
}

/** Finds a label for samples that were given the role `labelled` without one. */
export async function guessLackingLabel(draft: Draft, names: string[]): Promise<void> {
  const { samples, label: known } = draft.analysis;
  const labelled = samples.filter(({ name, role }) => role === 'labelled' && names.includes(name));
  if (known || labelled.length === 0 || targetColumn(draft.analysis) !== null) return;
  const label = await guessLabel(
    draft,
    labelled.map(({ name }) => name),
    false,
  );
  if (!label) return;
  draft.edit({ ...setRole(draft.analysis, [label.column], 'ignored'), label });
  sayLabel(draft, label);
}

/** A label that was guessed from the first files alone is judged again when more arrive. */
export function forgetGuessedLabel(draft: Draft): void {
  const { analysis } = draft;
  const isGuessed = standingGuesses(analysis).some(({ topic }) => topic === 'label');
  if (!isGuessed || !analysis.label || !isDoubtfulLabel(analysis.label.column)) return;
  draft.edit(setRole(analysis, [analysis.label.column], 'ignored'));
}

/** Files named for training and testing are used so, but only if every class has both. */
export function guessUses(draft: Draft): void {
  const classed = draft.analysis.samples.filter(({ role }) => role !== 'data');
  const useOf = ({ name, use, sources: [{ path }] }: Sample): Sample['use'] | null => {
    if (use !== 'split') return use;
    return useHint(name) ?? (name === basename(dirname(path)) ? useHint(fileStem(path)) : null);
  };
  const rolesFor = (use: Sample['use']): string =>
    [...new Set(classed.filter((sample) => useOf(sample) === use).map(({ role }) => role))].sort().join();
  const named = classed.filter((sample) => sample.use === 'split' && useOf(sample));
  if (named.length === 0 || rolesFor('train') !== rolesFor('test')) return;
  const tests = classed.filter((sample) => useOf(sample) === 'test').map(({ name }) => name);
  draft.editSamples((sample) => named.includes(sample) && { use: useOf(sample) ?? 'split' });
  draft.say(`The test sample is ${listed(tests)}.`, 'use', tests);
}
