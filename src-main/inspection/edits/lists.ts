import { chosenFeatures } from '../../contract/analysis.ts';
import type { REDUCTIONS } from '../../contract/data/calls.ts';
import { addCut, setRole } from '../../contract/data/edits.ts';
import { InputError } from '../../contract/errors.ts';
import { quoteName } from '../../contract/expressions.ts';
import type { Events } from '../../selection/events.ts';
import { profilesOf } from '../profile.ts';
import type { Draft } from '../guesses/draft.ts';
import { guessFeatures, guessSentinels } from '../guesses/features.ts';
import { sentinelsOf } from '../../expressions/recipe.ts';

type Reduction = (typeof REDUCTIONS)[number];

const ENTRIES_COMPARED = 20_000;

/** Makes formulas such as Jet_pt_0 and Jet_pt_max, as features. */
export async function expandLists(
  draft: Draft,
  columns: string[],
  leading: number,
  reductions: Reduction[],
): Promise<void> {
  const { events } = draft;
  for (const column of columns) {
    if (events.column(column).type === 'text' || !events.schema.columns.get(column)?.list)
      throw new InputError(`The column "${column}" holds no list of numbers.`);
  }
  await guessSentinels(draft, columns);
  const { analysis } = draft;
  const wanted = columns.flatMap((column) => {
    const list = quoteName(column);
    // An element that is a sentinel is still an object, but has no value to add or compare.
    const values = sentinelsOf(analysis, column).length > 0 ? `masked(${list})` : list;
    return [
      ...Array.from({ length: leading }, (_, index) => ({
        name: `${column}_${index}`,
        expression: `${list}[${index}]`,
      })),
      ...reductions.map((reduction) => ({
        name: `${column}_${reduction.toLowerCase()}`,
        expression: `${reduction}$(${reduction === 'Length' ? list : values})`,
      })),
    ];
  });
  const fresh = wanted.filter(({ name }) => !events.schema.columns.has(name));
  const names = fresh.map(({ name }) => name);
  draft.edit({ formulas: [...analysis.formulas, ...fresh] });
  await guessFeatures(draft, names);
}

/** Finds the lists of the same objects: those named alike that have as many elements in each entry. */
async function listsAlongside(events: Events, column: string): Promise<string[]> {
  const perObject = events.edited({ objects: column });
  const alike = [...events.schema.columns.values()]
    .filter(({ name, list }) => list && !perObject.column(name).list)
    .map(({ name }) => name);
  const queries = await events
    .edited({ objects: null })
    .queries((sql) => alike.map((name) => `len(${sql.column(name).sql}) = len(${sql.column(column).sql})`));
  const differing = new Set<string>();
  for (const { query } of queries) {
    const [agree] = await events.rows<boolean[]>(
      `SELECT bool_and(COLUMNS(*)) FROM (${query} LIMIT ${ENTRIES_COMPARED})`,
    );
    for (const [index, name] of alike.entries()) if (!agree[index]) differing.add(name);
  }
  return alike.filter((name) => !differing.has(name));
}

/** Leaves out the lists of other objects, where the rows are objects. */
export async function withoutOtherLists(events: Events, names: string[]): Promise<string[]> {
  const { objects } = events.analysis;
  if (objects === null) return names;
  const alongside = await listsAlongside(events, objects);
  return names.filter((name) => !events.schema.columns.get(name)?.list || alongside.includes(name));
}

export async function setObjects(draft: Draft, column: string | null): Promise<void> {
  if (column !== null) draft.events.column(column);
  const lists = new Set(
    [...draft.events.schema.columns.values()].filter(({ list }) => list).map(({ name }) => name),
  );
  const { leftOut, distinctBy } = draft.analysis;
  draft.edit({
    ...setRole(draft.analysis, [...lists], 'ignored'),
    leftOut: leftOut.filter((entry) => !lists.has(entry.column)),
    distinctBy: distinctBy.some((name) => lists.has(name)) ? [] : distinctBy,
    objects: column,
  });
  draft.events.sql();
  const offered = column === null ? [] : await listsAlongside(draft.events, column);
  await guessSentinels(draft, offered);
  await guessFeatures(draft, offered);
}

export async function dropMissing(draft: Draft): Promise<void> {
  const { events, analysis } = draft;
  const profiles = await profilesOf(events, chosenFeatures(analysis));
  const holed = [...profiles]
    .filter(([, { present, count }]) => present < count)
    .map(([name]) => quoteName(name));
  if (holed.length === 0) throw new InputError('No feature has a missing value.');
  draft.edit(addCut(analysis, `present(${holed.join(', ')})`));
}
