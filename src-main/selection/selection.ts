import type { ByGroup } from '../contract/data/views.ts';
import { quoteName } from '../contract/expressions.ts';
import type { Part } from '../contract/runs/kind.ts';
import { listRows, passStep, type RowStates } from '../kernels/events.ts';
import type { Rows } from '../numerics/rows.ts';
import { definitionsFor, enabledCuts } from '../expressions/recipe.ts';
import { cutArray } from '../store/arrays.ts';
import { digest } from '../store/cache.ts';
import { findTwins } from './duplicates.ts';
import type { Events } from './events.ts';
import type { Span } from './identity.ts';
import { byGroup, DROPPED, GROUPS, UNLABELLED } from './labels.ts';
import { type Population, populationKey, populationOf } from './population.ts';
import { inSlices } from '../numerics/slices.ts';
import { talliesOf, type Tally } from './yields.ts';

/** `shown` is what views and checks may look at: the training and unlabelled events. */
export type RowSet = Part | 'shown';

type Membership = (group: number, test: number) => boolean;

export const MEMBERS: Record<RowSet, Membership> = {
  train: (group, test) => group < UNLABELLED && !test,
  test: (group, test) => group < UNLABELLED && test === 1,
  labelled: (group) => group < UNLABELLED,
  data: (group) => group === UNLABELLED,
  all: (group) => group !== DROPPED,
  shown: (group, test) => group !== DROPPED && !test,
};

/** The rows with the cuts applied. Its steps are the enabled cuts, and then any removals of duplicates. */
export interface Selection extends Population, RowStates {
  rows(set: RowSet): Promise<Rows>;
  shownByGroup(): Promise<ByGroup<Rows>>;
  tallies(): Promise<Tally[]>;
}

/** Visits ascending rows, each with its position among them and its source's span. */
export async function eachRow(
  spans: Span[],
  rows: Rows,
  visit: (row: number, position: number, span: Span) => void,
): Promise<void> {
  let span = 0;
  await inSlices(0, rows.length, (from, to) => {
    for (let position = from; position < to; position++) {
      while (rows[position] >= spans[span].end) span++;
      visit(rows[position], position, spans[span]);
    }
  });
}

function rowsOf(states: RowStates, isMember: Membership): Promise<Rows> {
  let members = 0;
  for (let bit = 0; bit < 2 * (DROPPED + 1); bit++) members |= Number(isMember(bit >> 1, bit & 1)) << bit;
  return listRows(states, members);
}

export function selectionKey(events: Events): string {
  const { analysis } = events;
  const cuts = enabledCuts(analysis);
  const definitions = definitionsFor(analysis, [...cuts, ...analysis.distinctBy.map(quoteName)]);
  return digest([populationKey(events), cuts, analysis.distinctBy, definitions]);
}

async function statesOf(events: Events, population: Population): Promise<RowStates> {
  const { count, spans, groups, test } = population;
  const states = { groups, test, reach: new Uint32Array(count), steps: 0 };
  for await (const passes of events.arrays(enabledCuts(events.analysis).map(cutArray)))
    await passStep(states.reach, states.steps++, passes);
  if (population.notInTestSample) await passStep(states.reach, states.steps++, population.notInTestSample);

  const { distinctBy } = events.analysis;
  if (distinctBy.length > 0) {
    const { rows, firsts } = await findTwins(
      events,
      distinctBy,
      await rowsOf(states, MEMBERS.all),
      population,
    );
    const isFirst = new Uint8Array(count).fill(1);
    await eachRow(spans, rows, (row, position) => (isFirst[row] = Number(firsts[position] === row)));
    await passStep(states.reach, states.steps++, isFirst);
  }
  return states;
}

async function select(events: Events): Promise<Selection> {
  const population = await populationOf(events);
  const states = await statesOf(events, population);
  const sets: Partial<Record<RowSet, Promise<Rows>>> = {};
  let grouped: Promise<Rows[]> | undefined;
  let tallies: Promise<Tally[]> | undefined;
  const shownOf = (own: number): Promise<Rows> =>
    rowsOf(states, (group, test) => group === own && MEMBERS.shown(group, test));
  return {
    ...population,
    ...states,
    rows: (set) => (sets[set] ??= rowsOf(states, MEMBERS[set])),
    async shownByGroup() {
      const lists = await (grouped ??= Promise.all(GROUPS.map((_, group) => shownOf(group))));
      return byGroup((group) => lists[group]);
    },
    tallies: () => (tallies ??= talliesOf(population, states)),
  };
}

export function selectionOf(events: Events): Promise<Selection> {
  return events.store.selections.get(selectionKey(events), () => select(events));
}
