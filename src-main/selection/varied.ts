// The events as they are under a variation. Scales, sums of weights and the split stay nominal.
import type { Variation } from '../contract/analysis.ts';
import { InputError } from '../contract/errors.ts';
import { quoteName } from '../contract/expressions.ts';
import { definitionsFor, enabledCuts, storedBehind } from '../expressions/recipe.ts';
import { keyFinder } from '../frames/keys.ts';
import { inSlices } from '../numerics/slices.ts';
import { digest } from '../store/cache.ts';
import type { Events } from './events.ts';
import { eventKeys } from './identity.ts';
import { copyColumns, type Population, populationOf } from './population.ts';
import { reweighted } from './reweighted.ts';
import { select, type Selection, selectionKey, selectionOf, withDataWeights } from './selection.ts';
import { heldOut, keyedRows } from './split.ts';
import { variationError, variedSamples } from './variation-reach.ts';
import { sampleWeights, weightsOf } from './weights.ts';

export interface Varied {
  events: Events;
  selection: Selection;
  /** It takes the place of `selectionKey`. */
  key: string;
}

export function findVariation({ analysis }: Events, name: string): Variation {
  const variation = analysis.variations.find((own) => own.name === name);
  if (!variation) throw new InputError(`There is no variation "${name}".`);
  return variation;
}

/** With the nominal events, all that decides the varied ones. */
export function variationKey(events: Events, { kind, text }: Variation): unknown {
  const read = kind === 'weight' ? [text] : [];
  return [kind, text, definitionsFor(events.analysis, read), events.constantsFor(read)];
}

/** Each row takes the key and side of its nominal self, which copies, counts or a shifted column may have decided. */
async function followNominal(nominal: Events, varied: Population): Promise<void> {
  const first = await populationOf(nominal);
  const ownKeys = await eventKeys(nominal, first);
  const kept = first.notInTestSample && new Uint8Array(varied.count).fill(1);
  for (const [index, { source, start, end }] of varied.spans.entries()) {
    const span = first.spans[index];
    const keys = ownKeys.subarray(span.start, span.end);
    const isSameRows = source.table === span.source.table && !varied.objects;
    const find = isSameRows ? null : keyFinder(keys);
    // Two events may share a key and not a side, and then each keeps the side that it has by itself.
    const torn = new Set<number>();
    await inSlices(0, find ? keys.length : 0, (from, to) => {
      for (let at = from; find && at < to; at++)
        if (first.test[span.start + at] !== first.test[span.start + find(keys[at])]) torn.add(keys[at]);
    });
    await inSlices(start, end, (from, to) => {
      for (let row = from; row < to; row++) {
        const at = find ? find(varied.keys[row]) : row - start;
        if (at < 0 || torn.has(varied.keys[row])) continue;
        varied.keys[row] = first.keys[span.start + at];
        varied.test[row] = first.test[span.start + at];
        if (kept && first.notInTestSample) kept[row] = first.notInTestSample[span.start + at];
      }
    });
  }
  varied.notInTestSample = kept;
}

async function variedSelection(nominal: Events, events: Events, { kind }: Variation): Promise<Selection> {
  if (kind === 'weight') {
    const selection = await selectionOf(nominal);
    const states = { ...selection, ...(await weightsOf(events, selection)) };
    states.weights = await reweighted(events, states, nominal.analysis);
    return { ...(await withDataWeights(events, states)), rows: selection.rows };
  }
  const rows = await keyedRows(events);
  const test = await heldOut(events, rows);
  const population = { ...rows, ...(await weightsOf(events, rows)), test, notInTestSample: null };
  if (nominal.analysis.split.kind !== 'fraction' || copyColumns(nominal).length > 0)
    await followNominal(nominal, population);
  population.weights = await reweighted(events, population, nominal.analysis);
  return select(events, population);
}

/** A varied tree is often slimmer than the nominal one, and a column that it lacks would quietly be missing. */
function requireColumns(
  nominal: Events,
  events: Events,
  variation: Variation,
  columns: readonly string[],
): void {
  const { samples, label, eventId, groupBy } = events.analysis;
  const named = [...columns, ...eventId, label?.column, groupBy].filter((name) => typeof name === 'string');
  const shared = [...named.map(quoteName), ...enabledCuts(events.analysis)];
  for (const [at, { table, sample, number }] of events.sources.entries()) {
    if (table === nominal.sources[at].table || table.info.entries === 0) continue;
    const own = [samples[sample].cut, samples[sample].weight].filter((text) => typeof text === 'string');
    const stored = new Set(table.info.columns.map(({ name }) => name));
    const lost = storedBehind(events.analysis, [...shared, ...own]).find((name) => {
      const column = nominal.schema.bySource.get(number)?.get(name);
      return column && column.constant === undefined && !stored.has(column.name);
    });
    if (lost !== undefined)
      throw variationError(
        variation,
        `needs "${lost}", which ${table.location.path}:${table.info.tree} lacks.`,
      );
  }
}

/** Nothing of it is kept in memory, as there may be hundreds. `columns` are those that will be read. */
export async function underVariation(
  nominal: Events,
  variation: Variation,
  columns: readonly string[] = [],
): Promise<Varied> {
  const changed = variedSamples(nominal, variation);
  const { scales } = await populationOf(nominal);
  const weights = sampleWeights(nominal);
  const samples = nominal.analysis.samples.map((sample, index) => ({
    ...(changed[index] ?? sample),
    weight: changed[index]?.weight ?? weights[index],
    scale: { kind: 'factor' as const, factor: scales[index] },
  }));
  const events = nominal.edited({ samples, weight: null });
  requireColumns(nominal, events, variation, columns);
  try {
    const selection = await variedSelection(nominal, events, variation);
    return { events, selection, key: digest([selectionKey(nominal), variationKey(nominal, variation)]) };
  } catch (error) {
    throw error instanceof InputError
      ? variationError(variation, `cannot be evaluated. ${error.message}`)
      : error;
  }
}

/** Another tree's events are told from the nominal ones by their ID, or by their entry if it has as many. */
export function requireMatched(nominal: Events, { events }: Varied, variation: Variation): void {
  if (nominal.analysis.eventId.length > 0) return;
  const other = events.sources.find(
    ({ table }, at) => table.info.entries !== nominal.sources[at].table.info.entries,
  );
  if (!other) return;
  throw variationError(
    variation,
    `has other events in ${other.table.location.path} than the nominal tree, and only an event ID can tell which of ` +
      'them a model was trained on. Give a column that role, or use --event.',
  );
}
