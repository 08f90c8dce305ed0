import { deriveSeed, mixHash } from './random.ts';
import { filterRows, type Rows } from './rows.ts';

export interface Groups {
  keys: Uint32Array;
  labels: Uint8Array;
  samples: Uint16Array;
}

export interface Fold {
  train: Rows;
  heldOut: Rows;
}

/** The fold of each of `rows`. Each class of each sample is dealt evenly, and an event's rows stay together. */
export function assignFolds(
  { keys, labels, samples }: Groups,
  rows: Rows,
  count: number,
  seed: number,
): Uint8Array {
  // With the position in the low half and a hash in the high half, one native sort shuffles and groups.
  const order = new BigUint64Array(rows.length);
  const halves = new Uint32Array(order.buffer);
  const salt = deriveSeed(seed, 'folds');
  for (let position = 0; position < rows.length; position++) {
    halves[2 * position] = position;
    halves[2 * position + 1] = mixHash(salt, keys[rows[position]]);
  }
  order.sort();

  const folds = new Uint8Array(rows.length);
  const nextFold: number[] = [];
  let fold = 0;
  for (let rank = 0; rank < rows.length; rank++) {
    const position = halves[2 * rank];
    if (rank === 0 || halves[2 * rank + 1] !== halves[2 * rank - 1]) {
      const sample = samples[rows[position]];
      const stratum = 2 * sample + labels[rows[position]];
      // Samples start at different folds, so that many tiny ones do not all fill the first.
      fold = nextFold[stratum] ?? sample % count;
      nextFold[stratum] = (fold + 1) % count;
    }
    folds[position] = fold;
  }
  return folds;
}

export function foldAt(rows: Rows, folds: Uint8Array, index: number): Fold {
  return {
    train: filterRows(rows, (_, position) => folds[position] !== index),
    heldOut: filterRows(rows, (_, position) => folds[position] === index),
  };
}

export function splitFolds(groups: Groups, rows: Rows, count: number, seed: number): Fold[] {
  const folds = assignFolds(groups, rows, count, seed);
  return Array.from({ length: count }, (_, index) => foldAt(rows, folds, index));
}
