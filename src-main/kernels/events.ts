// The main process's loops over rows. Each runs on all threads, and off the event loop.
import type { Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';

export interface RowStates {
  groups: Uint8Array;
  test: Uint8Array;
  /** How many steps in a row each row passes, of `steps`. */
  reach: Uint32Array;
  steps: number;
}

/** The edge bins take the overflow. */
export interface Axis {
  low: number;
  high: number;
  bins: number;
}

type Mix<Values> = (values: Values, rows: Rows, hashes: BigUint64Array) => Promise<void>;

const native = kernels<{
  listRows(states: RowStates, members: number, rows: Rows): Promise<number>;
  pickRows(values: Uint8Array, width: number, rows: Rows, picked: Uint8Array): Promise<void>;
  mixBytes: Mix<Uint8Array>;
  mixWords: Mix<Uint32Array>;
  mixFloats: Mix<Float32Array>;
}>();

export const {
  mixIds,
  keyByEntry,
  markHeldOut,
  scaleWeights,
  passStep,
  tallyRows,
  fillHistogram,
  findExtremes,
  summarise,
  summariseInBackground,
  keepTwins,
} = kernels<{
  /** Hashes one column of IDs into the keys, and marks the rows whose ID is not the lowest number, which is "missing". */
  mixIds(ids: BigInt64Array, keys: Uint32Array, hasId: Uint8Array): Promise<void>;
  /** A row without an ID gets a hash of its entry, which by default is its position. */
  keyByEntry(
    sourceKey: number,
    entries: Float64Array | undefined,
    hasId: Uint8Array,
    keys: Uint32Array,
  ): Promise<void>;
  /** 1 where `mixHash(seed, key)` is below the threshold. */
  markHeldOut(keys: Uint32Array, seed: number, threshold: number, test: Uint8Array): Promise<void>;
  /** By default a weight is 1 before scaling. A product that is not finite becomes 0, and is marked as bad. */
  scaleWeights(
    unscaled: Float64Array | undefined,
    scale: number,
    weights: Float64Array,
    bad: Uint8Array,
  ): Promise<void>;
  /** Takes the rows that have come as far as `step`, and pass it, one step further. */
  passStep(reach: Uint32Array, step: number, passes: Uint8Array): Promise<void>;
  /** Rows, weight and squared weight, for each group, then each number of steps passed, then training and test. */
  tallyRows(states: RowStates, weights: Float64Array): Promise<Float64Array>;
  /** The same sums for each group, then each bin of the first axis, and so on. Every axis has a last bin for missing values. */
  fillHistogram(
    columns: Float32Array[],
    axes: Axis[],
    rows: Rows,
    weights: Float64Array,
    groups: Uint8Array,
  ): Promise<Float64Array>;
  /** The lowest value, its count and the next one; the same from the top; and the counts of NaN, fractions and -999. */
  findExtremes(values: Float32Array): Promise<Float64Array>;
  /** Of the finite values: their count, sum, least and greatest, and how many are sentinels. For a few thousand at most. */
  summarise(values: Float64Array, sentinels: Float64Array): Float64Array;
  summariseInBackground(values: Float64Array, sentinels: Float64Array): Promise<Float64Array>;
  /** Moves the rows whose hash is not theirs alone to the front, and counts them. `firsts` gets the earliest twin of each. */
  keepTwins(rows: Rows, hashes: BigUint64Array, firsts: Rows): Promise<number>;
}>();

/** The rows that pass every step, and for which bit 2 × group + test of `members` is set. */
export async function listRows(states: RowStates, members: number): Promise<Rows> {
  // The unused end is never touched, so it takes no memory.
  const rows = new Uint32Array(states.groups.length);
  return rows.subarray(0, await native.listRows(states, members, rows));
}

/** The bytes of the values at the rows. */
export async function pickRows(values: NodeJS.TypedArray, rows: Rows): Promise<Uint8Array> {
  const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: width } = values;
  const picked = new Uint8Array(rows.length * width);
  await native.pickRows(new Uint8Array(buffer, byteOffset, byteLength), width, rows, picked);
  return picked;
}

/** Mixes each of the rows' value into its hash. */
export function mixValues(
  values: Uint8Array | Uint32Array | Float32Array,
  rows: Rows,
  hashes: BigUint64Array,
): Promise<void> {
  if (values instanceof Float32Array) return native.mixFloats(values, rows, hashes);
  return values instanceof Uint8Array
    ? native.mixBytes(values, rows, hashes)
    : native.mixWords(values, rows, hashes);
}
