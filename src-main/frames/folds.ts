import { gather, shuffledPositions } from '../kernels/gather.ts';
import { deriveSeed } from '../numerics/random.ts';
import type { Rows } from '../numerics/rows.ts';
import type { Frame } from './frame.ts';

type Groups = Pick<Frame, 'keys' | 'labels' | 'samples'>;

export interface Fold {
  train: Rows;
  heldOut: Rows;
}

/** The fold of each of `rows`. Each class of each sample is dealt evenly, and an event's rows stay together. */
export function assignFolds(groups: Groups, rows: Rows, count: number, seed: number): Uint8Array {
  const order = shuffledPositions(gather(groups.keys, rows), deriveSeed(seed, 'folds'));
  // Gathered on all threads, so that dealing, which takes one, reads its memory in order.
  const shuffled = gather(rows, order);
  const [keys, labels, samples] = [groups.keys, groups.labels, groups.samples].map((values) =>
    gather(values, shuffled),
  );

  const folds = new Uint8Array(rows.length);
  const nextFold: number[] = [];
  let fold = 0;
  for (let rank = 0; rank < rows.length; rank++) {
    if (rank === 0 || keys[rank] !== keys[rank - 1]) {
      const stratum = 2 * samples[rank] + labels[rank];
      // Samples start at different folds, so that many tiny ones do not all fill the first.
      fold = nextFold[stratum] ?? samples[rank] % count;
      nextFold[stratum] = fold + 1 < count ? fold + 1 : 0;
    }
    folds[order[rank]] = fold;
  }
  return folds;
}

export function foldAt(rows: Rows, folds: Uint8Array, index: number): Fold {
  const [train, heldOut] = [new Uint32Array(rows.length), new Uint32Array(rows.length)];
  let held = 0;
  // Each row is written to both lists and only one moves on, which spares a branch that cannot be foreseen.
  for (let position = 0; position < rows.length; position++) {
    train[position - held] = heldOut[held] = rows[position];
    held += Number(folds[position] === index);
  }
  return { train: train.subarray(0, rows.length - held), heldOut: heldOut.subarray(0, held) };
}

export function splitFolds(groups: Groups, rows: Rows, count: number, seed: number): Fold[] {
  const folds = assignFolds(groups, rows, count, seed);
  return Array.from({ length: count }, (_, index) => foldAt(rows, folds, index));
}
