// Each row's process: its value of the column that the analysis groups by, or else its sample's group.
import { InputError } from '../contract/errors.ts';
import { quoteName } from '../contract/expressions.ts';
import { sampleGroups } from '../contract/groups.ts';
import { definitionsFor } from '../expressions/recipe.ts';
import { rowKinds, Status } from '../kernels/events.ts';
import { inSlices } from '../numerics/slices.ts';
import type { RowArray } from '../store/arrays.ts';
import { digest } from '../store/cache.ts';
import { type Events, memoOfEachStore } from './events.ts';
import { isAmong, labelOperand, labelValues } from './labels.ts';
import type { Selection, Tally } from './selection.ts';

/** With more values than this, a column is a measurement. */
const MAX_VALUES = 100;

const knownValues = memoOfEachStore<string[]>(2);

export interface Processes {
  /** The samples' groups, and then the column's values. Some may have no rows. */
  names: string[];
  ofSample: number[];
  /** Each row's index among the names, where a column decides it. */
  array: RowArray<'USMALLINT'> | null;
}

/** It changes with any row's process. */
export function processesKey(events: Events): string {
  const { analysis } = events;
  const { groupBy, samples } = analysis;
  return digest([
    sampleGroups(analysis),
    groupBy !== null && [
      groupBy,
      samples.map(({ role }) => role === 'data'),
      definitionsFor(analysis, [quoteName(groupBy)]),
      events.constantsFor([quoteName(groupBy)]),
    ],
  ]);
}

async function valuesOf(events: Events, column: string): Promise<string[]> {
  const { samples } = events.analysis;
  const simulated = events.sources.filter(({ sample }) => samples[sample].role !== 'data');
  const { values } = await labelValues(events, column, simulated);
  if (values.length > MAX_VALUES)
    throw new InputError(`"${column}" has over ${MAX_VALUES} values, so it cannot name the processes.`);
  return values.map(({ value }) => value).sort(new Intl.Collator('en', { numeric: true }).compare);
}

/** Unlabelled rows, and those without a value, go by their sample's group. */
export async function processesOf(events: Events): Promise<Processes> {
  const { groupBy, samples } = events.analysis;
  const { names: groups, ofSample } = sampleGroups(events.analysis);
  if (groupBy === null) return { names: groups, ofSample, array: null };

  const key = processesKey(events);
  const values = await knownValues(events).get(events.sourcesKey + key, () => valuesOf(events, groupBy));
  const isText = events.column(groupBy).type === 'text';
  const titles = values.map((value) => (isText ? value : `${groupBy} ${value}`));
  const names = [...new Set([...groups, ...titles])];
  const sql: RowArray['sql'] = (recipe, { sample }) => {
    if (samples[sample].role === 'data' || values.length === 0) return String(ofSample[sample]);
    const operand = labelOperand(recipe, groupBy);
    const cases = values.map(
      (value, at) => `WHEN ${isAmong(operand, [value])} THEN ${names.indexOf(titles[at])}`,
    );
    return `CASE ${cases.join(' ')} ELSE ${ofSample[sample]} END`;
  };
  const expressions = [quoteName(groupBy)];
  return { names, ofSample, array: { type: 'USMALLINT', key: ['process', key, names], expressions, sql } };
}

/** A tally of one sample's rows in one process. */
export interface ProcessTally extends Omit<Tally, 'test'> {
  process: number;
}

export async function processTallies(
  events: Events,
  selection: Selection,
  processes: Processes,
): Promise<ProcessTally[]> {
  const { array, ofSample } = processes;
  if (!array)
    return (await selection.tallies()).map((tally) => ({ ...tally, process: ofSample[tally.sample] }));
  const { spans, classCount, steps, labels, statuses, reach, weights } = selection;
  const ofRow = await events.array(array);
  const kinds = rowKinds(classCount);
  const tallies: ProcessTally[] = [];
  for (const { source, start, end } of spans) {
    const cells = new Map<number, ProcessTally>();
    await inSlices(start, end, (from, to) => {
      for (let row = from; row < to; row++) {
        const kind = statuses[row] === Status.labelled ? labels[row] : classCount + statuses[row] - 1;
        const key = (ofRow[row] * kinds.length + kind) * (steps + 1) + reach[row];
        let cell = cells.get(key);
        if (!cell) {
          const place = { sample: source.sample, process: ofRow[row], reach: reach[row] };
          cells.set(key, (cell = { ...kinds[kind], ...place, rows: 0, weight: 0, weightSquared: 0 }));
        }
        cell.rows++;
        cell.weight += weights[row];
        cell.weightSquared += weights[row] ** 2;
      }
    });
    tallies.push(...cells.values());
  }
  return tallies;
}
