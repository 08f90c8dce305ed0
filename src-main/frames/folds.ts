import { range } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import { gather, shuffledPositions } from '../kernels/gather.ts';
import { stratumOf } from '../kernels/strata.ts';
import { deriveSeed } from '../numerics/random.ts';
import { filterRows, type Rows } from '../numerics/rows.ts';
import { hasBothClasses } from './classes.ts';
import type { Frame } from './frame.ts';
import { keyFinder } from './keys.ts';
import { bootstrapCounts } from './sampling.ts';
import { getOrInsert } from '../numerics/memo.ts';

type Groups = Pick<Frame, 'keys' | 'labels' | 'samples'> & Partial<Pick<Frame, 'target'>>;

export interface Fold {
  train: Rows;
  heldOut: Rows;
  /** By frame row, these replace the frame's weights in training. */
  weights?: Float64Array;
}

/** A fold is described by plain data, from which any process can find its rows. `within` takes another fold's training rows. */
export type FoldSpec =
  | { kind: 'all' }
  | { kind: 'kfold'; count: number; index: number; seed: number; within?: FoldSpec }
  | { kind: 'slice'; count: number; used: number; seed: number; within: FoldSpec }
  | { kind: 'bootstrap'; seed: number };

/** Gives the fold of each of `rows`. Each class of each sample is dealt evenly, and an event's rows stay together. */
export function assignFolds(groups: Groups, rows: Rows, count: number, seed: number): Uint8Array {
  const order = shuffledPositions(gather(groups.keys, rows), deriveSeed(seed, 'folds'));
  // They are gathered on all threads, so that dealing, which takes one, reads its memory in order.
  const shuffled = gather(rows, order);
  const [keys, labels, samples] = [groups.keys, groups.labels, groups.samples].map((values) =>
    gather(values, shuffled),
  );

  const folds = new Uint8Array(rows.length);
  const nextFold: number[] = [];
  let fold = 0;
  for (let rank = 0; rank < rows.length; rank++) {
    if (rank === 0 || keys[rank] !== keys[rank - 1]) {
      const stratum = stratumOf(groups, samples[rank], labels[rank]);
      // Samples start at different folds, so that many tiny ones do not all fill the first.
      fold = nextFold[stratum] ?? samples[rank] % count;
      nextFold[stratum] = fold + 1 < count ? fold + 1 : 0;
    }
    folds[order[rank]] = fold;
  }
  return folds;
}

/**
 * The fold of each row of a varied frame, given the `folds` of the nominal frame's `rows`. Dealing them again would give
 * others. An event that only the variation selects trained no model, so any fold will do.
 */
export function variedFolds(
  nominal: Groups,
  rows: Rows,
  folds: Uint8Array,
  count: number,
  varied: Groups,
): Uint8Array {
  const find = keyFinder(gather(nominal.keys, rows));
  return Uint8Array.from(varied.keys, (key) => folds[find(key)] ?? key % count);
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

export function kFolds(count: number, seed: number, within?: FoldSpec): FoldSpec[] {
  return range(count).map((index) => ({ kind: 'kfold', count, index, seed, ...(within && { within }) }));
}

/** This is the one rule for folds: each side needs a positive total weight of every class. */
export function isUsable(
  events: Pick<Frame, 'labels' | 'weights'> & Partial<Pick<Frame, 'target'>>,
  fold: Fold,
): boolean {
  const { train, heldOut, weights = events.weights } = fold;
  return hasBothClasses(events, heldOut) && hasBothClasses({ ...events, weights }, train);
}

/** Scoring a second resample instead of the events left out would reuse training events, and flatter the model. */
function bootstrapFold(frame: Frame, rows: Rows, seed: number): Fold {
  const counts = bootstrapCounts(frame.keys, seed);
  return {
    train: filterRows(rows, (row) => counts[row] > 0),
    heldOut: filterRows(rows, (row) => counts[row] === 0),
    // An event left out keeps its weight and loses its row, so that all the resamples share one binning.
    weights: frame.weights.map((weight, row) => weight * (counts[row] || 1)),
  };
}

export interface FoldFinder {
  /** Gives null for a fold that is not usable. */
  usableFold(spec: FoldSpec): Fold | null;
  /** Refuses a fold that is not usable. */
  foldOf(spec: FoldSpec): Fold;
}

/** Finds the rows of folds among `rows`, and deals each set of folds only once. */
export function foldFinder(frame: Frame, rows: Rows): FoldFinder {
  const partitions = new Map<string, (Fold | null)[]>();
  const slicings = new Map<string, Uint8Array>();
  const checked = (fold: Fold): Fold | null => (isUsable(frame, fold) ? fold : null);

  function usableFold(spec: FoldSpec): Fold | null {
    if (spec.kind === 'all') return { train: rows, heldOut: new Uint32Array() };
    if (spec.kind === 'bootstrap') return checked(bootstrapFold(frame, rows, spec.seed));
    const { count, seed, within = { kind: 'all' } } = spec;
    const { train, heldOut } = foldOf(within);
    const key = JSON.stringify([count, seed, within]);
    const deal = (): (Fold | null)[] => splitFolds(frame, train, count, seed).map(checked);
    if (spec.kind === 'kfold') return getOrInsert(partitions, key, deal)[spec.index];
    const slices = getOrInsert(slicings, key, () => assignFolds(frame, train, count, seed));
    return checked({ train: filterRows(train, (_, position) => slices[position] < spec.used), heldOut });
  }

  function foldOf(spec: FoldSpec): Fold {
    const fold = usableFold(spec);
    if (fold) return fold;
    const { target } = frame;
    const lacking =
      target.kind === 'values'
        ? 'no events'
        : target.count > 2
          ? 'a class with no events'
          : 'no signal or no background';
    throw new InputError(
      spec.kind === 'kfold'
        ? `With ${spec.count} folds, one of them has ${lacking} of positive total weight. Use fewer folds or more events.`
        : 'There are too few events of one class to resample them.',
    );
  }
  return { usableFold, foldOf };
}
