import { isTotalName } from '../contract/analysis.ts';
import { InputError } from '../contract/errors.ts';
import { listed } from '../contract/wording.ts';
import { scaleWeights } from '../kernels/events.ts';
import { columnsBehind } from '../expressions/recipe.ts';
import type { Events } from './events.ts';
import { findGeneratedSum, type GeneratedSum, sumOfTotals } from './generated-sum.ts';
import { type Origins, originsOf } from './identity.ts';
import type { OpenSource } from '../store/schema.ts';
import { inSlices } from '../numerics/slices.ts';

export interface Weights {
  /** A weight is the weight expression times the tree's weight and the sample's scale, or 0 where that is not a finite number. */
  weights: Float64Array;
  /** This is 1 at each of those rows, or null if there is none. */
  badWeights: Uint8Array | null;
  /** Each sample has one. */
  scales: number[];
}

/** Gives each sample's weight. The analysis's does not apply to a sample with none of its columns, such as recorded data. */
export function sampleWeights({ analysis, schema, sources }: Events): (string | null)[] {
  const { weight, samples } = analysis;
  const stored = [...columnsBehind(analysis, weight === null ? [] : [weight])].filter(
    (name) => schema.stored.has(name) && !schema.columns.get(name)?.isConstant,
  );
  const weighted = sources.filter(
    ({ number }) => stored.length === 0 || stored.some((name) => schema.bySource.get(number)?.has(name)),
  );
  return samples.map(
    (sample, index) => sample.weight ?? (weighted.some((source) => source.sample === index) ? weight : null),
  );
}

/** Gives null where all are 1. */
async function unscaledWeights(events: Events): Promise<Float64Array | null> {
  const bySample = sampleWeights(events);
  const expressions = bySample.filter((weight) => weight !== null);
  if (expressions.length === 0) return null;
  return events.array({
    type: 'DOUBLE',
    key: ['weight', bySample],
    expressions,
    sql: (sql, { sample }) => (bySample[sample] === null ? '1' : sql.weight(bySample[sample])),
  });
}

/** Gives the weight that a source's tree was saved with, which ROOT applies to all that it draws. */
export function treeWeight({ analysis }: Events, { sample, table }: OpenSource): number {
  return analysis.samples[sample].ignoreTreeWeight ? 1 : (table.info.weight ?? 1);
}

/** Sums over entries, not objects, and in their order, so that the sum is the same in every run. */
async function sumOverEntries(events: Events, sample: number, expression: string): Promise<number> {
  // All samples sum alike, so that those with one expression share one pass.
  const samples = events.analysis.samples.map((own) => ({ ...own, weight: null }));
  const entries = events.edited({ objects: null, weight: expression, samples });
  const { spans } = await originsOf(entries);
  const weights = expression === '1' ? null : await unscaledWeights(entries);
  let sum = 0;
  for (const { source, start, end } of spans.filter(({ source }) => source.sample === sample)) {
    const factor = treeWeight(entries, source);
    if (!weights) sum += factor * (end - start);
    else
      await inSlices(start, end, (from, to) => {
        for (let row = from; row < to; row++) if (Number.isFinite(weights[row])) sum += factor * weights[row];
      });
  }
  return sum;
}

/** Tells where a sample's sum of weights comes from, or null if it needs none or gives a number. It reads no event. */
export function generatedSumOf(events: Events, sample: number): GeneratedSum | null {
  const { scale, sources } = events.analysis.samples[sample];
  if (scale.kind === 'factor' || typeof scale.sumOfWeights === 'number') return null;
  const given = scale.sumOfWeights;
  if (given === null) return findGeneratedSum(events, sample, sampleWeights(events)[sample]);
  return isTotalName(given) ? { totals: sources.map(() => given) } : { expression: given };
}

/** Says the same in words. */
export function describeSum(events: Events, sample: number): string | null {
  const from = generatedSumOf(events, sample);
  if (!from) return null;
  if ('totals' in from) return listed([...new Set(from.totals)]);
  return from.expression === '1' ? 'the number of entries' : `the sum of ${from.expression} over the entries`;
}

async function scaleOf(events: Events, sample: number): Promise<number> {
  const { name, scale } = events.analysis.samples[sample];
  if (scale.kind === 'factor') return scale.factor;
  const from = generatedSumOf(events, sample);
  let sum = Number(scale.sumOfWeights);
  if (from)
    sum =
      'totals' in from
        ? sumOfTotals(events, sample, from.totals)
        : await sumOverEntries(events, sample, from.expression);
  if (sum > 0) return (scale.crossSection * scale.luminosity) / sum;
  throw new InputError(
    `The sample "${name}" cannot be scaled to a cross-section: its weights sum to ${sum}.`,
  );
}

export async function weightsOf(events: Events, { count, spans }: Origins): Promise<Weights> {
  const unscaled = await unscaledWeights(events);
  const weights = unscaled ?? new Float64Array(count);
  const badWeights = new Uint8Array(count);
  const scales: number[] = [];
  for (const sample of events.analysis.samples.keys()) scales.push(await scaleOf(events, sample));
  for (const { source, start, end } of spans) {
    const [own, bad] = [weights.subarray(start, end), badWeights.subarray(start, end)];
    await scaleWeights(
      unscaled?.subarray(start, end),
      scales[source.sample] * treeWeight(events, source),
      own,
      bad,
    );
  }
  return { weights, badWeights: Buffer.from(badWeights.buffer).includes(1) ? badWeights : null, scales };
}
