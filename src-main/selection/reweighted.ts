// A reweighting's factors as a part of the weight. The engine supplies them, as they come from a run.
import type { Analysis } from '../contract/analysis.ts';
import { quoteName } from '../contract/expressions.ts';
import { appliedReweighting, samplesAmong } from '../contract/runs/reweight.ts';
import { definitionsFor } from '../expressions/recipe.ts';
import { inSlices } from '../numerics/slices.ts';
import type { ColumnStore } from '../store/queries.ts';
import type { Events } from './events.ts';
import type { Span } from './identity.ts';
import type { KeyedRows } from './split.ts';
import { columnsOfMethod } from '../contract/from-data.ts';

/** Gives the factors of these spans' rows, by the reweighter that is learned on the `nominal` analysis. */
export type FactorSource = (
  nominal: Analysis,
  events: Events,
  keys: Uint32Array,
  spans: Span[],
) => Promise<Float64Array>;

const sources = new WeakMap<ColumnStore, FactorSource>();

export function supplyFactors(store: ColumnStore, source: FactorSource): void {
  sources.set(store, source);
}

/** All that decides the factors, beside the population without them. Nothing where they are in no weight. */
export function reweightingKey(events: Events): unknown[] {
  const { analysis } = events;
  const reweighting = appliedReweighting(analysis);
  if (!reweighting) return [];
  const { samples, fromData, distinctBy } = analysis;
  const columns = [...reweighting.variables, ...distinctBy, ...columnsOfMethod(fromData)];
  const read = [
    ...columns.map(quoteName),
    ...[reweighting.region, ...samples.map(({ cut }) => cut)].filter((text) => typeof text === 'string'),
  ];
  const marks = samples.map((sample) => sample.fromData);
  return [reweighting, fromData, marks, read, definitionsFor(analysis, read), events.constantsFor(read)];
}

export async function reweighted(
  events: Events,
  { keys, spans, weights }: KeyedRows & { weights: Float64Array },
  nominal = events.analysis,
): Promise<Float64Array> {
  const reweighting = appliedReweighting(nominal);
  if (!reweighting) return weights;
  const applied = samplesAmong(nominal, reweighting.applied);
  const own = spans.filter(({ source }) => applied.includes(nominal.samples[source.sample]));
  const factors = await (sources.get(events.store) as FactorSource)(nominal, events, keys, own);
  const product = weights.slice();
  for (const { start, end } of own)
    await inSlices(start, end, (from, to) => {
      for (let row = from; row < to; row++) product[row] *= factors[row];
    });
  return product;
}
