import { basename } from 'node:path';
import { max } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import type { Part } from '../contract/runs/kind.ts';
import { targetColumn } from '../contract/target.ts';
import { listed } from '../contract/wording.ts';
import { enabledCuts } from '../expressions/recipe.ts';
import { Status } from '../kernels/events.ts';
import type { Events } from './events.ts';
import { entryOf } from './identity.ts';
import { groupOf, groupsOfRole } from './labels.ts';
import { eachRow, ownCuts, type Selection, type Tally, yieldOf } from './selection.ts';
import { checkClasses } from './target.ts';
import { sampleWeights } from './weights.ts';

/** Tells why none of these rows is selected: the cut that took the last of them, or null if there never were any. */
function lastCut({ analysis }: Events, tallies: Tally[]): string | null {
  const furthest = max(tallies, ({ reach }) => reach);
  if (furthest === undefined) return null;
  const step = furthest - ownCuts(analysis).length;
  if (step < 0) return "none passes its sample's own cut";
  const cut = enabledCuts(analysis).at(step);
  return cut === undefined ? 'all are duplicates of other rows' : `none is left after the cut ${cut}`;
}

function whyNoneOf(events: Events, own: Tally[], name: 'signal' | 'background'): string {
  const { label, samples } = events.analysis;
  if (!samples.some(({ role }) => groupsOfRole(role).includes(name))) {
    return `no sample is ${name}. Mark one as ${name}, or choose a label column`;
  }
  const cut = lastCut(events, own);
  if (cut !== null) return cut;
  if (!samples.some(({ role }) => role === 'labelled')) return 'its files have no entries';
  if (!label) return 'no label column has been chosen';
  return `no row has "${label.column}" equal to ${label[name].join(' or ') || `a ${name} value`}`;
}

/** Tells what sources with no entries do hold. */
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

export async function checkNotEmpty(events: Events, selection: Selection): Promise<void> {
  const tallies = await selection.tallies();
  if (!tallies.some(({ reach }) => reach === selection.steps))
    throw new InputError(`No events are selected: ${lastCut(events, tallies) ?? whyNoRows(events)}.`);
}

export async function checkWeights(events: Events, selection: Selection, part: Part): Promise<void> {
  const { spans, badWeights } = selection;
  if (!badWeights) return;
  await eachRow(spans, await selection.rows(part), (row, _, span) => {
    if (!badWeights[row]) return;
    const { sample, table } = span.source;
    throw new InputError(
      `The weight ${sampleWeights(events)[sample]} is missing or not finite at entry ${entryOf(selection, row, span)} of ` +
        `${table.location.path}. Cut such events away, or give the sample "${events.analysis.samples[sample].name}" a weight of its own.`,
    );
  });
}

async function checkValues(events: Events, selection: Selection, part: 'train' | 'labelled'): Promise<void> {
  const column = String(targetColumn(events.analysis));
  const selected = (await selection.tallies()).filter(({ reach }) => reach === selection.steps);
  const own = selected.filter(({ status }) => status === Status.labelled);
  const { rows, weight } = yieldOf(own, ({ test }) => part === 'labelled' || !test);
  if (own.length === 0)
    throw new InputError(
      `No event has a value of the target "${column}": it is missing, or every sample is unlabelled.`,
    );
  if (rows === 0)
    throw new InputError("Every event is held out for testing. Change the split, or a sample's use.");
  if (!(weight > 0))
    throw new InputError(
      `The weights of the events sum to ${weight}, and must sum to more than 0. Check the weight and the scales.`,
    );
  const [values, used] = [await events.feature(column), await selection.rows(part)];
  if (used.every((row) => values[row] === values[used[0]]))
    throw new InputError(
      `The target "${column}" is ${values[used[0]]} in every training event, so there is nothing to learn.`,
    );
}

/** Refuses, with the reason, events that nothing can be learnt from. */
export async function checkUsable(events: Events, selection: Selection, part: Part): Promise<void> {
  if (selection.unmixing?.problem) throw new InputError(selection.unmixing.problem);
  await checkWeights(events, selection, part);
  if (part === 'test' || part === 'data') return;
  await checkNotEmpty(events, selection);
  if (part === 'all') return;
  if (events.analysis.target?.kind === 'values') return checkValues(events, selection, part);

  for (const group of ['signal', 'background'] as const) {
    const own = (await selection.tallies()).filter((tally) => groupOf(tally) === group);
    const selected = own.filter(({ reach }) => reach === selection.steps);
    const { rows, weight } = yieldOf(selected, ({ test }) => part === 'labelled' || !test);
    if (rows === 0 && selected.length > 0) {
      throw new InputError(
        `Every ${group} event is held out for testing. Change the split, or a sample's use.`,
      );
    }
    if (rows === 0) {
      throw new InputError(
        `Both classes are needed, but there are no ${group} events: ${whyNoneOf(events, own, group)}.`,
      );
    }
    if (!(weight > 0)) {
      throw new InputError(
        `The weights of the ${group} events sum to ${weight}, and must sum to more than 0. Check the weight and the scales.`,
      );
    }
  }
  await checkClasses(events, selection, part);
}
