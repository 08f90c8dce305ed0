import { quoteName } from '../contract/expressions.ts';
import { type Analysis, summedExpression } from '../contract/analysis.ts';
import { groupName } from '../contract/groups.ts';
import { appliedReweighting } from '../contract/runs/reweight.ts';
import { namedClasses, targetColumn } from '../contract/target.ts';
import { definitionsFor } from '../expressions/recipe.ts';
import { digest } from '../store/cache.ts';
import { findCopies, type Duplicates } from './duplicates.ts';
import { type Events, memoOfEachStore } from './events.ts';
import { isNumber } from '../store/schema.ts';
import { inSlices } from '../numerics/slices.ts';
import { reweighted, reweightingKey } from './reweighted.ts';
import { followOriginals, heldOut, type KeyedRows, keyedRows, spansFor } from './split.ts';
import { treeWeight, type Weights, weightsOf } from './weights.ts';

/** A population is all that is known of each row before any cut. */
export interface Population extends KeyedRows, Weights {
  test: Uint8Array;
  /** This is 0 at each row that repeats an event of a test-only sample from outside it, and null if there is none. */
  notInTestSample: Uint8Array | null;
}

const populations = memoOfEachStore<Population>(3);

/** Lists the expressions that give rows their class, weight, identity and side of the split. */
function populationExpressions({ samples, label, target, weight, eventId, split }: Analysis): string[] {
  return [
    ...[
      ...(label ? [label.column] : []),
      ...(target?.kind === 'values' ? [target.column] : []),
      ...eventId,
    ].map(quoteName),
    ...[weight, ...samples.flatMap((sample) => [sample.weight, summedExpression(sample.scale)])].filter(
      (text) => text !== null,
    ),
    ...(split.kind === 'expression' ? [split.test] : []),
  ];
}

/** The user never named these columns, so one that has since gone is passed over. */
export function copyColumns(events: Events): string[] {
  const { analysis } = events;
  return (analysis.copiesBy ?? []).filter(
    (name) => events.schema.columns.has(name) && isNumber(events.column(name)),
  );
}

const withoutCopies = (events: Events): Events => events.edited({ copiesBy: [], reweighting: null });

/** Finds the rows that agree in these columns, whatever the cuts and however the analysis treats copies today. */
export async function copiesOf(events: Events, columns: readonly string[]): Promise<Duplicates> {
  const plain = withoutCopies(events);
  return findCopies(plain, columns, await populationOf(plain), populationKey(plain));
}

/**
 * A copy takes the key of its first, and so its side and its fold. Where an expression splits them, all train if any
 * does. A test-only sample stays as it was given, and its copies elsewhere are left out.
 */
async function withCopiesTogether(events: Events, columns: string[]): Promise<Population> {
  const population = await populationOf(withoutCopies(events));
  const { rows, firsts } = await copiesOf(events, columns);
  const eachCopy = (visit: (row: number, first: number) => void): Promise<void> =>
    inSlices(0, rows.length, (from, to) => {
      for (let at = from; at < to; at++) visit(rows[at], firsts[at]);
    });
  const keys = population.keys.slice();
  await eachCopy((row, first) => (keys[row] = keys[first]));
  const test = await heldOut(events, { ...population, keys });
  await eachCopy((row, first) => (test[first] &= test[row]));

  const isGiven = new Uint8Array(population.count);
  for (const { start, end } of spansFor(events, population, 'test')) isGiven.fill(1, start, end);
  const hasGiven = new Uint8Array(population.count);
  await eachCopy((row, first) => (hasGiven[first] |= isGiven[row]));
  const notInTestSample = new Uint8Array(population.count).fill(1);
  await eachCopy((row, first) => {
    test[row] = test[first] | hasGiven[first];
    if (hasGiven[first] > isGiven[row]) notInTestSample[row] = 0;
  });
  for (const values of [keys, test, notInTestSample]) followOriginals(population.spans, values);
  return { ...population, keys, test, notInTestSample: notInTestSample.includes(0) ? notInTestSample : null };
}

export function populationKey(events: Events): string {
  const { analysis, sourcesKey } = events;
  const copies = copyColumns(events);
  const { samples, label, weight, eventId, split, seed } = analysis;
  const treeWeights = events.sources.map((source) => treeWeight(events, source));
  return digest([
    sourcesKey,
    samples.map((sample) => [sample.role, sample.use, sample.scale, sample.weight]),
    [label, weight, eventId, split, seed],
    definitionsFor(analysis, populationExpressions(analysis)),
    ...(analysis.target ? [targetColumn(analysis) ?? [namedClasses(analysis), samples.map(groupName)]] : []),
    ...(copies.length > 0 ? [copies, definitionsFor(analysis, copies.map(quoteName))] : []),
    ...(treeWeights.some((factor) => factor !== 1) ? [treeWeights] : []),
    ...events.constantsFor([...populationExpressions(analysis), ...copies.map(quoteName)]),
    ...events.sources.flatMap(({ twinOf }) => twinOf ?? []),
    ...reweightingKey(events),
  ]);
}

export function populationOf(events: Events): Promise<Population> {
  return populations(events).get(populationKey(events), async () => {
    if (appliedReweighting(events.analysis)) {
      const plain = await populationOf(events.edited({ reweighting: null }));
      return { ...plain, weights: await reweighted(events, plain) };
    }
    const copies = copyColumns(events);
    if (copies.length > 0) return withCopiesTogether(events, copies);
    await events.queries((sql) =>
      populationExpressions(events.analysis).map((text) => sql.expression(text).sql),
    );
    const rows = await keyedRows(events);
    const test = await heldOut(events, rows);
    return { ...rows, ...(await weightsOf(events, rows)), test, notInTestSample: null };
  });
}
