import { descending, sum } from 'd3-array';
import type { Sample } from '../contract/analysis.ts';
import type { ByClass } from '../contract/histogram.ts';
import { markHeldOut, type RowClasses, Status } from '../kernels/events.ts';
import { deriveSeed, mixHash } from '../numerics/random.ts';
import type { Events } from './events.ts';
import { eventKeys, type Origins, originsOf, type Span } from './identity.ts';
import { CLASSES, classesOf } from './labels.ts';
import { inSlices } from '../numerics/slices.ts';

/** These are all that the split goes by. */
export interface KeyedRows extends Origins, RowClasses {
  keys: Uint32Array;
}

/** Gives each twin's rows the values of the rows that they repeat, so that an event of both classes is never parted. */
export function followOriginals<T extends Uint8Array | Uint32Array>(spans: Span[], values: T): T {
  for (const { source, start, end } of spans) {
    const original =
      source.twinOf === undefined ? undefined : spans.find((span) => span.source.number === source.twinOf);
    if (original && original.end - original.start === end - start)
      values.copyWithin(start, original.start, original.end);
  }
  return values;
}

export async function keyedRows(events: Events): Promise<KeyedRows> {
  const origins = await originsOf(events);
  const keys = followOriginals(origins.spans, await eventKeys(events, origins));
  return { ...origins, ...(await classesOf(events, origins)), keys };
}

async function eachRow(spans: Span[], visit: (row: number, sample: number) => void): Promise<void> {
  for (const { source, start, end } of spans) {
    await inSlices(start, end, (from, to) => {
      for (let row = from; row < to; row++) visit(row, source.sample);
    });
  }
}

/** Finds the hash below which a class's rows are held out, so that `wanted` of them are left to train on. */
async function thresholdFor(
  { spans, keys, labels, statuses }: KeyedRows,
  seed: number,
  label: number,
  wanted: number,
): Promise<number> {
  const isOfClass = (row: number): boolean => labels[row] === label && statuses[row] === Status.labelled;
  // Counting by the top half first leaves few to sort, so that no step holds the event loop.
  const counts = new Uint32Array(1 << 16);
  await eachRow(spans, (row) => (counts[mixHash(seed, keys[row]) >>> 16] += Number(isOfClass(row))));
  if (sum(counts) <= wanted) return 0;
  let [top, left] = [counts.length - 1, wanted];
  while (counts[top] < left) left -= counts[top--];
  const hashes: number[] = [];
  await eachRow(spans, (row) => {
    const hash = mixHash(seed, keys[row]);
    if (isOfClass(row) && hash >>> 16 === top) hashes.push(hash);
  });
  return hashes.sort(descending)[left - 1];
}

export function spansFor({ analysis: { samples } }: Events, { spans }: Origins, use: Sample['use']): Span[] {
  return spans.filter(
    ({ source }) => samples[source.sample].use === use && samples[source.sample].role !== 'data',
  );
}

/**
 * Gives each class its threshold. Rows are counted before the cuts, so that no change of cuts moves a training event,
 * and as entries unless each object has its own label.
 */
async function thresholdsFor(
  events: Events,
  own: KeyedRows,
  seed: number,
  wanted: ByClass<number>,
): Promise<number[]> {
  const { label, objects } = events.analysis;
  const countsRows = objects === null || (label && events.schema.columns.get(label.column)?.list);
  const counted = countsRows ? own : await keyedRows(events.edited({ objects: null }));
  const rows = { ...counted, spans: spansFor(events, counted, 'split') };
  const thresholds: number[] = [];
  for (const [label, name] of CLASSES.entries())
    thresholds.push(await thresholdFor(rows, seed, label, wanted[name]));
  return thresholds;
}

async function splitByThresholds(
  { spans, keys, labels, statuses }: KeyedRows,
  seed: number,
  thresholds: number[],
  test: Uint8Array,
): Promise<void> {
  const [min, max] = [Math.min(...thresholds), Math.max(...thresholds)];
  // Between the thresholds one class trains and the other tests, which would part an event that has rows of both.
  const training = new Map<number, Set<number>>();
  await eachRow(spans, (row, sample) => {
    if (statuses[row] !== Status.labelled) return;
    const hash = mixHash(seed, keys[row]);
    if (hash < thresholds[labels[row]]) test[row] = 1;
    else if (hash >= min && hash < max) {
      training.set(sample, (training.get(sample) ?? new Set<number>()).add(keys[row]));
    }
  });
  await eachRow(spans, (row, sample) => {
    if (test[row] && training.get(sample)?.has(keys[row])) test[row] = 0;
  });
}

/** Gives 1 at each row that is held out. That depends on the seed and the row's event, and on no cut. */
export async function heldOut(events: Events, rows: KeyedRows): Promise<Uint8Array> {
  const { split } = events.analysis;
  const seed = deriveSeed(events.analysis.seed, 'split');
  const test = new Uint8Array(rows.count);
  for (const { start, end } of spansFor(events, rows, 'test')) test.fill(1, start, end);

  const spans = spansFor(events, rows, 'split');
  if (split.kind === 'fraction') {
    for (const { start, end } of spans)
      await markHeldOut(
        rows.keys.subarray(start, end),
        seed,
        split.test * 2 ** 32,
        test.subarray(start, end),
      );
  } else if (split.kind === 'counts') {
    await splitByThresholds({ ...rows, spans }, seed, await thresholdsFor(events, rows, seed, split), test);
  } else {
    const chosen = await events.array({
      type: 'BOOLEAN',
      key: 'split',
      expressions: [split.test],
      sql: (sql) => sql.entryCut(split.test),
    });
    for (const { start, end } of spans) test.set(chosen.subarray(start, end), start);
  }
  return followOriginals(rows.spans, test);
}
