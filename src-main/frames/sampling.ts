// This file has every way to draw some of a frame's rows.
import { bisectLeft, cumsum, group } from 'd3-array';
import { randomPoisson } from 'd3-random';
import { InputError } from '../contract/errors.ts';
import { gather, shuffledPositions } from '../kernels/gather.ts';
import { argsort } from '../kernels/sort.ts';
import { stratumOf } from '../kernels/strata.ts';
import { deriveSeed, mixHash } from '../numerics/random.ts';
import { allRows, filterRows, joined, type Rows } from '../numerics/rows.ts';
import { classCounts, classSums, classWeights, hasBothClasses, rescaled, weightedRows } from './classes.ts';
import { type Frame, memoryFrame, type TrainingSet } from './frame.ts';

/** Takes at most `max` of the rows, evenly spread. Each is nudged within its stretch, as classes may alternate. */
export function thinRows(rows: Rows, max: number): Rows {
  if (rows.length <= max) return rows;
  const start = (index: number): number => Math.floor((index * rows.length) / max);
  return new Uint32Array(max).map(
    (_, index) => rows[start(index) + (mixHash(0, index) % (start(index + 1) - start(index)))],
  );
}

/**
 * Systematic sampling takes rows at even steps of the cumulative absolute weight, so that a few stand for all and a heavy
 * one may repeat. `offset`, from 0 to 1, is where in each step.
 */
export function sampleByWeight(rows: Rows, weights: Float64Array, count: number, offset: number): Rows {
  if (rows.length === 0) return rows;
  const running = cumsum(rows, (row) => Math.abs(weights[row]));
  const step = running[rows.length - 1] / count;
  return new Uint32Array(count).map(
    (_, index) => rows[Math.min(bisectLeft(running, (index + offset) * step), rows.length - 1)],
  );
}

/** Takes `count` rows by weight, as many of each class that has any. One class follows another. */
export function sampleByClass(frame: Frame, count: number): Rows {
  const { labels, weights } = frame;
  const weighted = weightedRows(frame, allRows(frame.rowCount));
  const classes = classCounts(frame, weighted).flatMap((own, label) =>
    own > 0 ? [filterRows(weighted, (row) => labels[row] === label)] : [],
  );
  return joined(
    Uint32Array,
    classes.map((rows) => sampleByWeight(rows, weights, Math.ceil(count / classes.length), 0.5)),
  );
}

/** The order is random, but an event's candidates stay together. */
export function shuffled({ keys }: Frame, rows: Rows, seed: number): Uint32Array {
  return gather(rows, shuffledPositions(gather(keys, rows), deriveSeed(seed, 'shuffle')));
}

/** Takes at most `max` rows at random. The commoner class gives way first, as each event of the rarer one tells more. */
export function sampleRows(frame: Frame, rows: Rows, max: number, seed: number): Rows {
  if (rows.length <= max) return rows;
  const counts = classCounts(frame, rows);
  const quotas = counts.map((own) => Math.max(Math.floor(max / counts.length), max - (rows.length - own)));
  const order = shuffled(frame, rows, seed);
  const labels = gather(frame.labels, order);
  const drawn = filterRows(order, (_, position) => quotas[labels[position]]-- > 0);
  return gather(drawn, argsort(drawn));
}

/** Takes all of the rarer class, and as many of the commoner. */
export function downsampled(frame: Frame, rows: Rows, seed: number): Rows {
  return sampleRows(frame, rows, 2 * Math.min(...classCounts(frame, rows)) || Infinity, seed);
}

/** Says how often each row is drawn. It depends only on the row's event, so an event's candidates are drawn together. */
export function bootstrapCounts(keys: Uint32Array, seed: number): Uint32Array {
  let state = 0;
  const draw = randomPoisson.source(() => (state = mixHash(seed, state + 1)) / 2 ** 32)(1);
  return keys.map((key) => {
    state = key;
    return draw();
  });
}

/** Each class keeps its share of the weight. The weights of `rows` must add up to more than 0. */
export function restrictedTo({ frame, rows: all, weights }: TrainingSet, rows: Rows): TrainingSet {
  const events = { ...frame, weights };
  const [before, after] = [classWeights(events, all), classSums(events, rows)];
  const divisors = after.map(({ weight }, label) => weight / before[label]);
  return rescaled({ frame, rows, weights }, after, divisors);
}

export function sampleSet(training: TrainingSet, max: number, seed: number): TrainingSet {
  const { frame, rows, weights } = training;
  const drawn = sampleRows(frame, rows, max, seed);
  if (drawn === rows) return training;
  if (hasBothClasses({ ...frame, weights }, drawn)) return restrictedTo(training, drawn);
  throw new InputError(`Negative weights outweigh the positive ones in a sample of ${max} training events.`);
}

/** Makes some rows a frame of their own, for work that reads them many times. A column is copied when first read. */
export function extract(frame: Frame, rows: Rows): Frame {
  const columns = frame.columns.map((column) => {
    let values: Float32Array | undefined;
    return { name: column.name, values: () => (values ??= gather(column.values(), rows)) };
  });
  const { target } = frame;
  return memoryFrame(columns, {
    target: target.kind === 'values' ? { ...target, values: gather(target.values, rows) } : target,
    labels: gather(frame.labels, rows),
    weights: gather(frame.weights, rows),
    samples: gather(frame.samples, rows),
    groups: frame.groups && { ...frame.groups, areSplit: false },
    keys: gather(frame.keys, rows),
  });
}

/** Gives a frame of at most `max` events, and a note if that leaves some out. */
export function sampleFrame(frame: Frame, max: number, seed: number): { frame: Frame; notes: string[] } {
  const weighted = weightedRows(frame, allRows(frame.rowCount));
  const rows = sampleRows(frame, weighted, max, seed);
  if (rows.length === frame.rowCount) return { frame, notes: [] };
  const [used, all] = [rows, weighted].map(({ length }) => length.toLocaleString('en'));
  const notes =
    used === all
      ? []
      : [`Models were trained on ${used} of the ${all} events. The setting "events" allows more.`];
  return { frame: extract(frame, rows), notes };
}

/** Fewer repeated keys than this share are chance collisions, or too few to matter. */
const MIN_REPEATED = 0.01;

/**
 * One row, drawn at random, stands for all that an event has in one class of one sample. An event's rows are alike, so a
 * test that took them for independent would see structure in noise.
 */
export function oneRowPerEvent(training: TrainingSet): TrainingSet {
  const { frame, rows } = training;
  const byKey = gather(rows, shuffledPositions(gather(frame.keys, rows), 0));
  const keys = gather(frame.keys, byKey);
  const counts = new Uint32Array(frame.rowCount).fill(1);
  let repeated = 0;
  for (let start = 0, end = 1; start < keys.length; start = end++) {
    while (end < keys.length && keys[end] === keys[start]) end++;
    if (end === start + 1) continue;
    const strata = group(byKey.subarray(start, end), (row) =>
      stratumOf(frame, frame.samples[row], frame.labels[row]),
    );
    for (const own of strata.values()) {
      for (const row of own) counts[row] = 0;
      counts[own[mixHash(keys[start], own.length) % own.length]] = own.length;
      repeated += own.length - 1;
    }
  }
  if (repeated < MIN_REPEATED * rows.length) return training;
  const weights = training.weights.map((weight, row) => weight * counts[row]);
  const drawn = filterRows(rows, (row) => counts[row] > 0);
  return hasBothClasses({ ...frame, weights }, drawn)
    ? restrictedTo({ frame, rows, weights }, drawn)
    : training;
}
