import { basename } from 'node:path';
import { InputError } from '../../contract/errors.ts';
import type { Part } from '../../contract/runs/kind.ts';
import { enabledCuts } from '../recipe.ts';
import { listed } from '../wording.ts';
import type { Events } from './events.ts';
import { BACKGROUND, GROUPS, groupsOfRole, SIGNAL } from './labels.ts';
import { addToYield, eachRow, noYield, type Selection } from './selection.ts';
import { sampleWeights } from './weights.ts';

/** Why no selected row passes the test: the cut that took the last of them, or null if there never were any. */
function lastCut(
  { analysis }: Events,
  { reach }: Selection,
  counts: (row: number) => boolean,
): string | null {
  const furthest = reach.reduce((most, steps, row) => (counts(row) ? Math.max(most, steps) : most), -1);
  if (furthest < 0) return null;
  const cut = enabledCuts(analysis).at(furthest);
  return cut === undefined ? 'all are duplicates of other rows' : `none is left after the cut ${cut}`;
}

function whyNoneOf(events: Events, selection: Selection, group: number): string {
  const { label, samples } = events.analysis;
  const name = GROUPS[group] as 'signal' | 'background';
  if (!samples.some(({ role }) => groupsOfRole(role).includes(group))) {
    return `no sample is ${name}. Mark one as ${name}, or choose a label column`;
  }
  const cut = lastCut(events, selection, (row) => selection.groups[row] === group);
  if (cut !== null) return cut;
  if (!samples.some(({ role }) => role === 'labelled')) return 'its files have no entries';
  if (!label) return 'no label column has been chosen';
  return `no row has "${label.column}" equal to ${label[name].join(' or ') || `a ${name} value`}`;
}

/** What sources with no entries do hold. */
export function whatIsEmpty(sources: Events['sources']): string {
  const names = sources.map(
    ({ table: { location, info } }) => basename(location.path) + (info.tree ? `:${info.tree}` : ''),
  );
  const columns = new Set(sources.flatMap(({ table }) => table.info.columns.map(({ name }) => name)));
  const holds = columns.size > 0 ? `, only the columns ${listed([...columns])}` : '';
  return `${listed(names)} ${names.length > 1 ? 'have' : 'has'} no entries${holds}`;
}

function whyNoRows({ sources, analysis }: Events): string {
  const filled = sources.some(({ table }) => table.info.entries > 0);
  return filled ? `the list ${analysis.objects} is empty in every entry` : whatIsEmpty(sources);
}

export function checkNotEmpty(events: Events, selection: Selection): void {
  if (!selection.reach.includes(selection.steps)) {
    throw new InputError(
      `No events are selected: ${lastCut(events, selection, () => true) ?? whyNoRows(events)}.`,
    );
  }
}

/** Refuses, with the reason, events that nothing can be learnt from. */
export async function checkUsable(events: Events, selection: Selection, part: Part): Promise<void> {
  const { spans, groups, weights, badWeights, reach, steps } = selection;
  const yields = GROUPS.map(noYield);
  await eachRow(spans, await selection.rows(part), (row, _, span) => {
    addToYield(yields[groups[row]], weights[row]);
    if (!badWeights[row]) return;
    const { sample, table } = span.source;
    throw new InputError(
      `The weight ${sampleWeights(events)[sample]} is missing or not finite at entry ${selection.entry(row, span)} of ` +
        `${table.location.path}. Cut such events away, or give the sample "${events.analysis.samples[sample].name}" a weight of its own.`,
    );
  });
  if (part === 'test' || part === 'data') return;
  checkNotEmpty(events, selection);
  if (part === 'all') return;

  for (const group of [SIGNAL, BACKGROUND]) {
    const { rows, weight } = yields[group];
    if (rows === 0 && groups.some((other, row) => other === group && reach[row] === steps)) {
      throw new InputError(
        `Every ${GROUPS[group]} event is held out for testing. Change the split, or a sample's use.`,
      );
    }
    if (rows === 0) {
      throw new InputError(
        `Both classes are needed, but there are no ${GROUPS[group]} events: ${whyNoneOf(events, selection, group)}.`,
      );
    }
    if (!(weight > 0)) {
      throw new InputError(
        `The weights of the ${GROUPS[group]} events sum to ${weight}, and must sum to more than 0. Check the weight and the scales.`,
      );
    }
  }
}
