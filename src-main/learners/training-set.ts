// Ways to take part of a training set, and to lay it out for a kernel.
import { group } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import type { Frame } from '../frames/frame.ts';
import { gather, shuffledPositions } from '../kernels/gather.ts';
import type { Columns } from '../kernels/matrix.ts';
import { argsort } from '../kernels/sort.ts';
import { classCounts, classSums, classWeights, hasBothClasses } from '../metrics/scored.ts';
import { type Fold, splitFolds } from '../frames/folds.ts';
import { deriveSeed, mixHash } from '../numerics/random.ts';
import { filterRows, type Rows } from '../numerics/rows.ts';
import { rescaled } from './balance.ts';
import type { TrainingSet } from './learner.ts';

/** An event of negative weight gains without end from being wrong, so it stops pulling at this margin. */
export const WRONG_SIDE_LIMIT = 3;

/** A training set's events, side by side. */
export interface Events {
  inputs: Columns;
  labels: Uint8Array;
  weights: Float64Array;
}

/** The arrays may be the frame's own, so they are only to be read. */
export function eventsOf({ frame, rows, weights }: TrainingSet): Events {
  const columns = frame.columns.map((column) => column.values());
  if (rows.length === frame.rowCount) return { inputs: columns, labels: frame.labels, weights };
  const inputs = columns.map((values) => gather(values, rows));
  return { inputs, labels: gather(frame.labels, rows), weights: gather(weights, rows) };
}

/** The rows in a random order, in which an event's candidates stay together. */
export function shuffled({ keys }: Frame, rows: Rows, seed: number): Uint32Array {
  return gather(rows, shuffledPositions(gather(keys, rows), deriveSeed(seed, 'shuffle')));
}

/** A random choice of rows, with at most `quotas[label]` of each class. */
export function drawRows(frame: Frame, rows: Rows, quotas: number[], seed: number): Rows {
  const left = [...quotas];
  const order = shuffled(frame, rows, seed);
  const labels = gather(frame.labels, order);
  const drawn = filterRows(order, (_, position) => left[labels[position]]-- > 0);
  return gather(drawn, argsort(drawn));
}

/** Some of the rows, with each class keeping its share of the weight. Their weights must add up to more than 0. */
function restrictedTo({ frame, rows: all, weights }: TrainingSet, rows: Rows): TrainingSet {
  const events = { labels: frame.labels, weights, rows };
  const [before, after] = [classWeights(events, all), classSums(events, rows)];
  const divisors = after.map(({ weight }, label) => weight / before[label]);
  return { frame, rows, weights: rescaled(events, after, divisors) };
}

/** At most `most` of the rows. The commoner class gives way first, as each event of the rarer one tells more. */
export function sampleRows(frame: Frame, rows: Rows, most: number, seed: number): Rows {
  if (rows.length <= most) return rows;
  const counts = classCounts(frame, rows);
  const quotas = counts.map((_, label) => Math.max(Math.floor(most / 2), most - counts[1 - label]));
  return drawRows(frame, rows, quotas, seed);
}

/** The training set on those rows. */
export function subsample(training: TrainingSet, most: number, seed: number): TrainingSet {
  const { frame, rows, weights } = training;
  const drawn = sampleRows(frame, rows, most, seed);
  if (drawn === rows) return training;
  if (hasBothClasses({ labels: frame.labels, weights }, drawn)) return restrictedTo(training, drawn);
  throw new InputError(`Negative weights outweigh the positive ones in a sample of ${most} training events.`);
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
    const strata = group(byKey.subarray(start, end), (row) => 2 * frame.samples[row] + frame.labels[row]);
    for (const own of strata.values()) {
      for (const row of own) counts[row] = 0;
      counts[own[mixHash(keys[start], own.length) % own.length]] = own.length;
      repeated += own.length - 1;
    }
  }
  if (repeated < MIN_REPEATED * rows.length) return training;
  const weights = training.weights.map((weight, row) => weight * counts[row]);
  const drawn = filterRows(rows, (row) => counts[row] > 0);
  return hasBothClasses({ labels: frame.labels, weights }, drawn)
    ? restrictedTo({ frame, rows, weights }, drawn)
    : training;
}

/** For a learner that cannot use the sign. The note is for its result. */
export function withoutNegativeWeights(training: TrainingSet): { training: TrainingSet; notes: string[] } {
  const rows = filterRows(training.rows, (row) => training.weights[row] > 0);
  const dropped = training.rows.length - rows.length;
  if (dropped === 0) return { training, notes: [] };
  return {
    training: restrictedTo(training, rows),
    notes: [
      `This learner cannot use negative weights, so it left out the ${dropped} training events that have one.`,
    ],
  };
}

/** Those of `count` folds that have both classes on both sides. A tiny sample may have none. */
export function usableFolds({ frame, rows, weights }: TrainingSet, count: number, seed: number): Fold[] {
  const isUsable = (part: Rows): boolean => hasBothClasses({ labels: frame.labels, weights }, part);
  return splitFolds(frame, rows, count, seed).filter(
    ({ train, heldOut }) => isUsable(train) && isUsable(heldOut),
  );
}
