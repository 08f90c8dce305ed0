import type { Analysis } from '../../../../src-main/contract/analysis.ts';
import { indicatorsOf } from '../../../../src-main/contract/data/categories.ts';
import { type ColumnRole, columnRoles, setRole } from '../../../../src-main/contract/data/edits.ts';
import type { ColumnOverview } from '../../../../src-main/contract/data/views.ts';
import { counted } from '../../../../src-main/contract/wording.ts';
import { notices } from '../../../controls/notices.svelte.ts';
import type { MenuItem, Option } from '../../../controls/types.ts';
import { call, type CallInput } from '../../../session/client.ts';
import { session } from '../../../session/session.svelte.ts';
import { capitalised } from '../../../theme/format.ts';
import { namesOf } from '../columns.ts';
import { view } from '../view.svelte.ts';

export const ROLE_NAMES: Record<ColumnRole, string> = {
  feature: 'Feature',
  label: 'Label',
  target: 'Value to predict',
  weight: 'Weight',
  eventId: 'Event ID',
  spectator: 'Spectator',
  rival: 'Rival tagger',
  ignored: 'Ignored',
};

export function rolesFor({ type }: ColumnOverview): Option<ColumnRole>[] {
  return (Object.entries(ROLE_NAMES) as [ColumnRole, string][])
    .filter(([role]) => type !== 'text' || !['weight', 'rival', 'target'].includes(role))
    .map(([value, label]) => ({ value, label }));
}

/** A text column is a feature through the formulas of its values. */
export function shownRoles(analysis: Analysis): (column: ColumnOverview) => ColumnRole {
  const roleOf = columnRoles(analysis);
  return ({ name, type }) =>
    type === 'text' &&
    roleOf(name) === 'ignored' &&
    indicatorsOf(analysis, [name]).some((own) => roleOf(own) === 'feature')
      ? 'feature'
      : roleOf(name);
}

export async function chooseRole({ name, type }: ColumnOverview, role: ColumnRole): Promise<void> {
  if (type !== 'text' || role !== 'feature') return giveRole([name], role);
  const { guesses } = await call('expandTexts', { columns: [name] });
  notices.say(guesses[0]);
}

async function giveRole(columns: string[], role: ColumnRole): Promise<void> {
  // A label needs its values chosen too.
  if (role === 'label') view.labelling = { column: columns[0] };
  else if (role === 'target') await call('setTarget', { kind: 'regression', expression: columns[0] });
  else await session.edit((analysis) => setRole(analysis, columns, role));
}

export async function makeFeatures(
  columns: string[],
  which: Omit<CallInput<'expandLists'>, 'columns'> = {},
): Promise<void> {
  await call('expandLists', { columns, ...which });
  notices.say(`Made features from ${columns.length === 1 ? columns[0] : counted(columns.length, 'list')}.`);
}

export const setObjects = (column: string | null): Promise<unknown> => call('setObjects', { column });

export function listActions({ name, type }: ColumnOverview): MenuItem[] {
  const disabled = type === 'text';
  return [
    { label: 'One row for each element', action: () => setObjects(name) },
    ...[1, 2, 4, 6].map((leading) => ({
      label: leading === 1 ? 'Only the leading element' : `Only the ${leading} leading elements`,
      action: () => makeFeatures([name], { leading, reductions: [] }),
      disabled,
    })),
    {
      label: 'Only length, sum, maximum and minimum',
      action: () => makeFeatures([name], { leading: 0 }),
      disabled,
    },
  ];
}

export function bulkActions(listed: readonly ColumnOverview[]): MenuItem[] {
  const single = listed.filter(({ list }) => !list);
  const numbers = namesOf(single.filter(({ type }) => type !== 'text'));
  const lists = namesOf(listed.filter(({ list, type }) => list && type !== 'text'));
  // The label, weight and ID define the analysis, so only a change of their own moves them.
  const roleOf = columnRoles(session.analysis);
  const item = (label: (count: string) => string, columns: string[], role: ColumnRole): MenuItem => {
    const movable = columns.filter(
      (name) => !['label', 'target', 'weight', 'eventId'].includes(roleOf(name)),
    );
    return {
      label: label(counted(movable.length, 'column')),
      action: () => giveRole(movable, role),
      disabled: movable.length === 0,
    };
  };
  return [
    item((count) => `Use ${count} as features`, numbers, 'feature'),
    item((count) => `Watch ${count} as spectators`, namesOf(single), 'spectator'),
    item((count) => `Ignore ${count}`, namesOf(single), 'ignored'),
    ...(lists.length > 0
      ? [{ label: `Make features from ${counted(lists.length, 'list')}`, action: () => makeFeatures(lists) }]
      : []),
  ];
}

/** What is special about each column, in a few words. */
export function notesOf(analysis: Analysis): (column: ColumnOverview) => string {
  const { formulas, leftOut, sentinels, features, spectators } = analysis;
  const roleOf = columnRoles(analysis);
  const expressions = new Map(formulas.map(({ name, expression }) => [name, expression]));
  const used = new Set(features);
  const reasons = new Map(
    leftOut.filter(({ column }) => !used.has(column)).map(({ column, reason }) => [column, reason]),
  );
  return ({ name, stored, absentFrom }) => {
    const notes = [
      expressions.has(name) && `= ${expressions.get(name)}`,
      used.has(name) && roleOf(name) !== 'feature' && 'also a feature',
      spectators.includes(name) && roleOf(name) !== 'spectator' && 'also a spectator',
      analysis.rivals.includes(name) && roleOf(name) !== 'rival' && 'also a rival',
      reasons.get(name),
      absentFrom.length > 0 && `not in ${absentFrom.join(', ')}`,
      stored !== null && stored !== name && `renamed from ${stored}`,
      ...sentinels.map(({ value, columns }) => columns?.includes(name) && `${value} is missing`),
    ];
    return capitalised(notes.filter(Boolean).join('; '));
  };
}
