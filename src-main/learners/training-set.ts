// Ways to take part of a training set, and to lay it out for a kernel.
import { InputError } from '../contract/errors.ts';
import type { Frame } from '../frames/frame.ts';
import { gather, shuffledPositions } from '../kernels/gather.ts';
import type { Columns } from '../kernels/matrix.ts';
import { argsort } from '../kernels/sort.ts';
import { classCounts, classSums, classWeights, hasBothClasses } from '../metrics/scored.ts';
import { type Fold, splitFolds } from '../frames/folds.ts';
import { deriveSeed } from '../numerics/random.ts';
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
