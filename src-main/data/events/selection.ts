import type { ByGroup, Yield } from '../../contract/data/views.ts';
import { quoteName } from '../../contract/expressions.ts';
import type { Part } from '../../contract/runs/kind.ts';
import type { Rows } from '../../numerics/rows.ts';
import { definitionsFor, enabledCuts } from '../recipe.ts';
import { arrayFiles, cutArray, readArrayFile } from './arrays.ts';
import { digest } from './cache.ts';
import { findTwins } from './duplicates.ts';
import type { Events } from './events.ts';
import type { Span } from './identity.ts';
import { byGroup, DROPPED, GROUPS, UNLABELLED } from './labels.ts';
import { type Population, populationKey, populationOf } from './population.ts';
import { inSlices } from './slices.ts';

/** `shown` is what views and checks may look at: the training and unlabelled events. */
export type RowSet = Part | 'shown';

const MEMBERS: Record<RowSet, (group: number, test: number) => boolean> = {
  train: (group, test) => group < UNLABELLED && !test,
  test: (group, test) => group < UNLABELLED && test === 1,
  labelled: (group) => group < UNLABELLED,
  data: (group) => group === UNLABELLED,
  all: (group) => group !== DROPPED,
  shown: (group, test) => group !== DROPPED && !test,
};

/** The rows with the cuts applied. */
export interface Selection extends Population {
  /** The enabled cuts, and the removal of duplicates if that is on. */
  steps: number;
  /** How many steps in a row each row passes. */
  reach: Uint32Array;
  rows(set: RowSet): Promise<Rows>;
  shownByGroup(): Promise<ByGroup<Rows>>;
}

export const noYield = (): Yield => ({ rows: 0, weight: 0, weightSquared: 0 });

export function addToYield(sum: Yield, weight: number): void {
  sum.rows++;
  sum.weight += weight;
  sum.weightSquared += weight * weight;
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

async function rowsReaching(
  { count, groups, test }: Population,
  reach: Uint32Array,
  steps: number,
  set: RowSet,
): Promise<Rows> {
  const isMember = Uint8Array.from({ length: 2 * (DROPPED + 1) }, (_, code) =>
    Number(MEMBERS[set](code >> 1, code & 1)),
  );
  const rows = new Uint32Array(count);
  let kept = 0;
  await inSlices(0, count, (from, to) => {
    let end = kept;
    // Without a branch, as the split is random.
    for (let row = from; row < to; row++) {
      rows[end] = row;
      end += isMember[2 * groups[row] + test[row]] & Number(reach[row] === steps);
    }
    kept = end;
  });
  return rows.slice(0, kept);
}

export function selectionKey(events: Events): string {
  const { analysis } = events;
  const cuts = enabledCuts(analysis);
  const definitions = definitionsFor(analysis, [...cuts, ...analysis.distinctBy.map(quoteName)]);
  return digest([populationKey(events), cuts, analysis.distinctBy, definitions]);
}

async function select(events: Events): Promise<Selection> {
  const population = await populationOf(events);
  const reach = new Uint32Array(population.count);
  let steps = 0;
  for (const path of await arrayFiles(events, enabledCuts(events.analysis).map(cutArray))) {
    const passes = await readArrayFile(path, 'BOOLEAN');
    const step = steps++;
    await inSlices(0, reach.length, (from, to) => {
      for (let row = from; row < to; row++) reach[row] += passes[row] & Number(reach[row] === step);
    });
  }

  const { distinctBy } = events.analysis;
  if (distinctBy.length > 0) {
    const { rows, firsts } = await findTwins(
      events,
      distinctBy,
      await rowsReaching(population, reach, steps, 'all'),
      population,
    );
    const step = steps++;
    await inSlices(0, reach.length, (from, to) => {
      for (let row = from; row < to; row++) reach[row] += Number(reach[row] === step);
    });
    await eachRow(
      population.spans,
      rows,
      (row, position) => (reach[row] -= Number(firsts[position] !== row)),
    );
  }

  const sets: Partial<Record<RowSet, Promise<Rows>>> = {};
  const rows = (set: RowSet): Promise<Rows> => (sets[set] ??= rowsReaching(population, reach, steps, set));
  let grouped: Promise<ByGroup<Rows>> | undefined;
  const shownByGroup = (): Promise<ByGroup<Rows>> =>
    (grouped ??= rows('shown').then((shown) => rowsByGroup(population, shown)));
  return { ...population, steps, reach, rows, shownByGroup };
}

export function selectionOf(events: Events): Promise<Selection> {
  return events.store.selections.get(selectionKey(events), () => select(events));
}

async function rowsByGroup({ groups }: Population, rows: Rows): Promise<ByGroup<Rows>> {
  const lists = GROUPS.map(() => new Uint32Array(rows.length));
  const counts = new Uint32Array(GROUPS.length);
  await inSlices(0, rows.length, (from, to) => {
    for (let at = from; at < to; at++) {
      const group = groups[rows[at]];
      lists[group][counts[group]++] = rows[at];
    }
  });
  return byGroup((group) => lists[group].slice(0, counts[group]));
}
