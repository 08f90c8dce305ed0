import { emptyAnalysis, type Sample } from '../../contract/analysis.ts';
import type { LabelOptions } from '../../contract/data/calls.ts';
import { indicatorsOf } from '../../contract/data/categories.ts';
import { defineFormula, type Edit, setRole } from '../../contract/data/edits.ts';
import { withTwinInStep } from '../../contract/data/twins.ts';
import { InputError } from '../../contract/errors.ts';
import { withSamplesChanged } from '../../contract/evaluation.ts';
import type { SampleTable } from '../../contract/sample-table.ts';
import { listed } from '../../contract/wording.ts';
import { columnsOf } from '../../expressions/names.ts';
import { namedColumns } from '../../store/named-columns.ts';
import type { Draft } from '../guesses/draft.ts';
import { guessLackingLabel } from '../guesses/classes.ts';
import { guessFeatures } from '../guesses/features.ts';
import { completeLabel } from '../guesses/label.ts';
import { adoptNewColumns, adoptRows, adoptTexts, columnNames } from '../guesses/open.ts';
import { addFriends, sayScales } from '../guesses/samples.ts';
import { addTable } from '../sample-table/add.ts';

/** Empties an analysis of its events. How models are trained, and figures drawn, is kept. */
export function withoutEvents({ analysis }: Draft): Edit {
  const { seed, learner, settings, selectorSettings, figures, nextSourceNumber } = analysis;
  return { ...emptyAnalysis(), seed, learner, settings, selectorSettings, figures, nextSourceNumber };
}

/** Takes away the roles of columns that no file has any more. A cut or formula on one is left for the check to name. */
function forgetLostColumns(draft: Draft, earlier: ReadonlySet<string>): void {
  const { renames, formulas, leftOut, weight, samples, groupBy } = draft.analysis;
  const left = new Set([
    ...draft.events.sources.flatMap(({ table }) => [...namedColumns(table.info.columns, renames).keys()]),
    ...[...formulas, ...samples.flatMap(({ constants = [] }) => constants)].map(({ name }) => name),
  ]);
  const gone = [...earlier].filter((name) => !left.has(name));
  const lost = [...gone, ...indicatorsOf(draft.analysis, gone)];
  for (const name of lost) left.delete(name);
  const weightIsLost = weight !== null && columnsOf(weight).some((name) => !left.has(name));
  draft.edit({
    ...setRole(draft.analysis, lost, 'ignored'),
    formulas: formulas.filter(({ name }) => left.has(name)),
    leftOut: leftOut.filter(({ column }) => left.has(column)),
  });
  const stored = new Set(
    draft.events.sources.flatMap(({ table }) => table.info.columns.map(({ name }) => name)),
  );
  draft.edit({
    groupBy: groupBy !== null && left.has(groupBy) ? groupBy : null,
    weight: weightIsLost ? null : draft.analysis.weight,
    renames: renames.filter(({ from }) => stored.has(from)),
    sentinels: draft.analysis.sentinels
      .map(({ value, columns }) => ({ value, columns: columns && columns.filter((name) => left.has(name)) }))
      .filter(({ columns }) => columns?.length !== 0),
  });
}

export async function changeSample(
  draft: Draft,
  name: string,
  changed: Sample | null,
  friends: string[] = [],
): Promise<void> {
  const index = draft.analysis.samples.findIndex((sample) => sample.name === name);
  if (index < 0) throw new InputError(`There is no sample "${name}".`);
  const samples = draft.analysis.samples.toSpliced(index, 1, ...(changed ? [changed] : []));
  if (samples.length === 0) return draft.edit(withoutEvents(draft));
  const [before, earlier] = [draft.analysis.samples[index], new Set(columnNames(draft))];
  await draft.events.store.catalogue.open(changed?.sources ?? [], draft.events.work.signal);
  draft.edit({
    samples,
    evaluation: withSamplesChanged(draft.analysis, samples, [[name, changed?.name ?? null]]),
  });
  if (changed && friends.length > 0) await addFriends(draft, [changed], friends);
  if (changed) draft.edit(withTwinInStep(draft.analysis, before, draft.analysis.samples[index]));
  await draft.events.readTotals();
  forgetLostColumns(draft, earlier);
  if (changed) await guessLackingLabel(draft, [changed.name]);
  sayScales(
    draft,
    draft.analysis.samples.filter((sample) => sample.name === changed?.name),
  );
  const fresh = columnNames(draft).filter((column) => !earlier.has(column));
  await (fresh.length > 0 ? adoptNewColumns(draft, fresh) : guessFeatures(draft, []));
}

/** Puts a table's samples in the place of all. */
export async function setSamples(draft: Draft, table: SampleTable): Promise<void> {
  const [before, earlier] = [draft.analysis, new Set(columnNames(draft))];
  const rows = await addTable(draft, table, { replaces: true });
  const renames = rows.flatMap(({ was, sample }): [string, string][] =>
    was ? [[was.name, sample.name]] : [],
  );
  draft.edit({ evaluation: withSamplesChanged(before, draft.analysis.samples, renames) });
  forgetLostColumns(draft, earlier);
  const fresh = rows.filter(({ was }) => !was).map(({ sample }) => sample.name);
  await adoptRows(draft, rows, fresh, earlier);
}

export async function setLabel(draft: Draft, { formula, sample, ...given }: LabelOptions): Promise<void> {
  if (draft.analysis.target?.kind === 'values')
    throw new InputError('A regression has no label. Change what is learned first.');
  if (formula !== undefined) draft.edit(defineFormula(draft.analysis, given.column, formula));
  const { label: old, samples } = draft.analysis;
  const { absentFrom } = draft.events.column(given.column);
  const having = samples.filter(({ name }) => !absentFrom.includes(name));
  const already = samples.filter(({ name, role }) => role === 'labelled' || name === sample);
  const classed = having.filter(({ role }) => role !== 'data');
  const names = [already, classed, having].find(({ length }) => length > 0)?.map(({ name }) => name) ?? [];
  const lacking = names.filter((name) => absentFrom.includes(name));
  if (names.length === 0 || lacking.length > 0)
    throw new InputError(`"${given.column}" is not in every file of ${listed(absentFrom)}.`);

  const { label } = await completeLabel(draft, names, given);
  draft.edit({ ...setRole(draft.analysis, [label.column], 'ignored'), label });
  draft.editSamples(({ name }) => names.includes(name) && { role: 'labelled' });
  await guessFeatures(draft, old ? [old.column] : []);
  if (!old) await adoptTexts(draft);
}
