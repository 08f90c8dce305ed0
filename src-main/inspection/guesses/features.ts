import { groups } from 'd3-array';
import { columnRoles } from '../../contract/data/edits.ts';
import { quoteName } from '../../contract/expressions.ts';
import { listed } from '../../contract/wording.ts';
import { extremesBehind } from '../extremes.ts';
import { isNumber } from '../../store/schema.ts';
import { columnsBehind, enabledCuts, storedBehind } from '../../expressions/recipe.ts';
import type { Draft } from './draft.ts';
import { GIVES_AWAY, IS_WINDOWED, screenColumns } from './screening.ts';
import { findSentinels, withSentinel } from './sentinels.ts';

/** This many are looked for at one end of a column. */
const MAX_SENTINELS = 3;

/** Declares the sentinels in the stored columns that these and the cuts read. */
export async function guessSentinels(draft: Draft, columns: readonly string[]): Promise<void> {
  const { analysis } = draft;
  // A guess must not take rows away from the classes that the user has defined.
  const ofLabel = columnsBehind(analysis, analysis.label ? [quoteName(analysis.label.column)] : []);
  let names = storedBehind(analysis, [...columns.map(quoteName), ...enabledCuts(analysis)]).filter(
    (name) => !ofLabel.has(name),
  );
  // One sentinel may hide another, as -999 does -99.
  for (let round = 0; round < MAX_SENTINELS && names.length > 0; round++) {
    const sentinels = findSentinels(await extremesBehind(draft.events, names.map(quoteName)));
    for (const [value, found] of sentinels) {
      draft.edit({ sentinels: withSentinel(draft.analysis.sentinels, value, found) });
      draft.say(`${value} is missing in ${listed(found)}.`, 'sentinel', found);
    }
    names = [...new Set([...sentinels.values()].flat())];
  }
}

/** Lists the columns that could become features: numbers with no other role. */
export function usableColumns({ events, analysis, reserved }: Draft, names: readonly string[]): string[] {
  const roleOf = columnRoles(analysis);
  const { name: parameter, input } = analysis.parameter ?? {};
  return names.filter(
    (name) =>
      !reserved.has(name) &&
      name !== parameter &&
      name !== input &&
      roleOf(name) === 'ignored' &&
      isNumber(events.column(name)),
  );
}

/**
 * Adds the `offered` columns to the features, and then leaves out each that is unfair or useless. Those left out
 * before are judged afresh, as the samples may have changed, but one that the user put back stays.
 */
export async function guessFeatures(draft: Draft, offered: readonly string[]): Promise<void> {
  const { features, leftOut, chosen } = draft.analysis;
  const roleOf = columnRoles(draft.analysis);
  const settled = leftOut.filter(({ column }) => !['ignored', 'label'].includes(roleOf(column)));
  const kept = new Set([...draft.reserved, ...settled.map(({ column }) => column)]);
  const added = usableColumns(draft, [...new Set([...offered, ...leftOut.map(({ column }) => column)])]);
  const all = [...features, ...added];

  let out = await screenColumns(
    draft.events,
    all.filter((name) => !kept.has(name)),
  );
  // With nothing else to learn from, it is the user's own toy, and the finding is warning enough.
  if (out.length === all.length)
    out = out.filter(({ reason }) => reason !== GIVES_AWAY && reason !== IS_WINDOWED);
  const dropped = new Set(out.map(({ column }) => column));
  const stays = (name: string): boolean => !dropped.has(name);
  draft.edit({
    features: all.filter(stays),
    chosen: chosen && chosen.filter(stays),
    leftOut: [...settled, ...out],
  });

  const before = new Set(leftOut.map(({ column }) => column));
  const news = out.filter(({ column }) => !before.has(column));
  for (const [reason, same] of groups(news, (entry) => entry.reason)) {
    const names = same.map(({ column }) => column);
    draft.say(`Left out ${listed(names)}: ${same.length > 1 ? 'each' : 'it'} ${reason}.`, 'column', names);
  }
}
