import { cross, range } from 'd3-array';
import type { Analysis } from '../contract/analysis.ts';
import { isFromData, methodOf } from '../contract/data/twins.ts';
import type { Yield } from '../contract/data/views.ts';
import { quoteName } from '../contract/expressions.ts';
import { columnsOfMethod, massCut } from '../contract/from-data.ts';
import type { Part } from '../contract/runs/kind.ts';
import {
  listRows,
  passStep,
  type RowFilter,
  type RowKind,
  rowKinds,
  type RowStates,
  tallyRows,
} from '../kernels/events.ts';
import type { Rows } from '../numerics/rows.ts';
import { definitionsFor, enabledCuts } from '../expressions/recipe.ts';
import { cutArray, type RowArray } from '../store/arrays.ts';
import { digest } from '../store/cache.ts';
import { findDuplicates } from './duplicates.ts';
import { type Events, memoOfEachStore } from './events.ts';
import { unmix, type Unmixing } from './from-data.ts';
import type { Span } from './identity.ts';
import { BACKGROUND, SIGNAL } from './labels.ts';
import { type Population, populationKey, populationOf } from './population.ts';
import { inSlices } from '../numerics/slices.ts';

/** `shown` is what views and checks may look at: the training and unlabelled events. */
type RowSet = Part | 'shown' | 'trainSignal' | 'trainBackground';

const FILTERS: Record<RowSet, RowFilter> = {
  train: { labelled: true, test: false },
  trainSignal: { labelled: true, test: false, label: SIGNAL },
  trainBackground: { labelled: true, test: false, label: BACKGROUND },
  test: { labelled: true, test: true },
  labelled: { labelled: true },
  data: { unlabelled: true },
  all: { labelled: true, unlabelled: true },
  shown: { labelled: true, unlabelled: true, test: false },
};

/** A tally sums the rows of one sample, status and class, on one side of the split, that pass exactly so many steps. */
export interface Tally extends RowKind, Yield {
  sample: number;
  test: boolean;
  reach: number;
}

/** A selection is the rows with the cuts applied. Its steps are the samples' own cuts, the enabled cuts, and then any removals of duplicates. */
export interface Selection extends Population, RowStates {
  rows(set: RowSet): Promise<Rows>;
  tallies(): Promise<Tally[]>;
  /** Where classes are taken from data. The weights have it in them. */
  unmixing?: Unmixing;
}

const selections = memoOfEachStore<Selection>(2);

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

/** Tallies without rows are left out. */
export async function talliesOf(population: Population & RowStates): Promise<Tally[]> {
  const { spans, classCount, reach, steps } = population;
  const cells = rowKinds(classCount).flatMap((kind) =>
    cross(range(steps + 1), [false, true], (reach, test) => ({ ...kind, reach, test })),
  );
  const tallies: Tally[] = [];
  for (const { source, start, end } of spans) {
    const [labels, statuses, test] = [population.labels, population.statuses, population.test].map((values) =>
      values.subarray(start, end),
    );
    const states = { classCount, labels, statuses, test, reach: reach.subarray(start, end), steps };
    const sums = await tallyRows(states, population.weights.subarray(start, end));
    for (const [index, cell] of cells.entries()) {
      const [rows, weight, weightSquared] = sums.subarray(3 * index, 3 * index + 3);
      if (rows > 0) tallies.push({ ...cell, sample: source.sample, rows, weight, weightSquared });
    }
  }
  return tallies;
}

export function yieldOf<T extends Yield>(tallies: readonly T[], counts: (tally: T) => boolean): Yield {
  const total = { rows: 0, weight: 0, weightSquared: 0 };
  for (const { rows, weight, weightSquared } of tallies.filter(counts)) {
    total.rows += rows;
    total.weight += weight;
    total.weightSquared += weightSquared;
  }
  return total;
}

export function selectionKey(events: Events): string {
  const { analysis } = events;
  const cuts = enabledCuts(analysis);
  const own = ownCuts(analysis);
  const method = methodOf(analysis);
  const read = [
    ...cuts,
    ...analysis.distinctBy.map(quoteName),
    ...own.flatMap(({ expressions }) => expressions),
    ...columnsOfMethod(method).map(quoteName),
  ];
  return digest([
    populationKey(events),
    cuts,
    analysis.distinctBy,
    definitionsFor(analysis, read),
    ...own.map(({ key }) => key),
    ...events.constantsFor(read),
    ...(method ? [method, analysis.samples.map(isFromData)] : []),
  ]);
}

/** The samples' own cuts make one step together with those on the data's mass, or none. */
export function ownCuts(analysis: Analysis): RowArray<'BOOLEAN'>[] {
  const method = methodOf(analysis);
  const cuts = analysis.samples.map((sample) => {
    const [own = null, onMass] = [sample.cut, method && massCut(method, sample.role, isFromData(sample))];
    return own !== null && onMass !== null ? `(${own}) && (${onMass})` : (own ?? onMass);
  });
  const expressions = cuts.filter((cut) => cut !== null);
  if (expressions.length === 0) return [];
  const sql: RowArray['sql'] = (recipe, { sample }) =>
    cuts[sample] === null ? 'true' : recipe.cut(cuts[sample]);
  return [{ type: 'BOOLEAN', key: ['own cut', cuts], expressions, sql }];
}

export async function select(events: Events, population: Population): Promise<Selection> {
  const states = { ...population, reach: new Uint32Array(population.count), steps: 0 };
  const cuts = [...ownCuts(events.analysis), ...enabledCuts(events.analysis).map(cutArray)];
  for await (const passes of events.arrays(cuts)) await passStep(states.reach, states.steps++, passes);
  if (population.notInTestSample) await passStep(states.reach, states.steps++, population.notInTestSample);

  const { distinctBy } = events.analysis;
  if (distinctBy.length > 0) {
    const { rows, firsts } = await findDuplicates(
      events,
      distinctBy,
      await listRows(states, FILTERS.all),
      states,
    );
    const isFirst = new Uint8Array(states.count).fill(1);
    await eachRow(states.spans, rows, (row, position) => (isFirst[row] = Number(firsts[position] === row)));
    await passStep(states.reach, states.steps++, isFirst);
  }
  return withDataWeights(events, states);
}

export async function withDataWeights(events: Events, states: Population & RowStates): Promise<Selection> {
  const method = methodOf(events.analysis);
  return withListings(method ? { ...states, ...(await unmix(events, method, states)) } : states);
}

function withListings(states: Population & RowStates): Selection {
  const sets: Partial<Record<RowSet, Promise<Rows>>> = {};
  let tallies: Promise<Tally[]> | undefined;
  return {
    ...states,
    rows: (set) => (sets[set] ??= listRows(states, FILTERS[set])),
    tallies: () => (tallies ??= talliesOf(states)),
  };
}

export function selectionOf(events: Events): Promise<Selection> {
  return selections(events).get(selectionKey(events), async () => select(events, await populationOf(events)));
}
