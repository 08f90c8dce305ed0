import { type Measure, MEASURES } from '../contract/runs/features/ranking.ts';
import type { Rows } from '../numerics/rows.ts';
import { kernels } from './addon.ts';

/** The numbers in one level of a histogram: Σ|w| and Σw², for each class and each sign of weight. */
export const LEVEL_SUMS = 8;
const BYTE_VALUES = 256;

export interface WeightedEvents {
  labels: Uint8Array;
  weights: Float32Array;
}

export interface Bootstrap {
  measure: Measure;
  count: number;
  seed: number;
}

export interface Histogram {
  sums: Float64Array;
  /** The number of events in each level. */
  counts: Uint32Array;
}

type NativeBootstrap = Omit<Bootstrap, 'measure'> & { measure: number };

const native = kernels<{
  sumByBin(
    bins: Uint8Array[],
    rows: Rows,
    events: WeightedEvents,
    sums: Float64Array,
    counts: Uint32Array,
  ): void;
  bootstrapScores(histograms: Float64Array[], bootstrap: NativeBootstrap, scores: Float32Array): void;
  probeScores(
    counts: Uint32Array[],
    keys: Uint32Array,
    events: WeightedEvents,
    seeds: Uint32Array,
    bootstrap: NativeBootstrap,
    medians: Float32Array,
  ): void;
}>();

function encode(bootstrap: Bootstrap): NativeBootstrap {
  return { ...bootstrap, measure: MEASURES.indexOf(bootstrap.measure) };
}

function piece<T extends Float64Array | Float32Array | Uint32Array>(all: T, index: number, size: number): T {
  return all.subarray(index * size, (index + 1) * size) as T;
}

/** A histogram for each column, with a level for each value of a byte. `events` are those at `rows`. */
export function sumByBin(columns: Uint8Array[], rows: Rows, events: WeightedEvents): Histogram[] {
  const counts = new Uint32Array(columns.length * BYTE_VALUES);
  const sums = new Float64Array(counts.length * LEVEL_SUMS);
  native.sumByBin(columns, rows, events, sums, counts);
  return columns.map((_, index) => ({
    sums: piece(sums, index, BYTE_VALUES * LEVEL_SUMS),
    counts: piece(counts, index, BYTE_VALUES),
  }));
}

/** For each histogram, the score of each resample. */
export function bootstrapScores(histograms: Histogram[], bootstrap: Bootstrap): Float32Array[] {
  const scores = new Float32Array(histograms.length * bootstrap.count);
  native.bootstrapScores(
    histograms.map(({ sums }) => sums),
    encode(bootstrap),
    scores,
  );
  return histograms.map((_, index) => piece(scores, index, bootstrap.count));
}

/** For each seed, the median bootstrap score of a shuffle of each histogram's column. `key` makes its shuffles its own. */
export function probeScores(
  histograms: (Histogram & { key: number })[],
  events: WeightedEvents,
  seeds: number[],
  bootstrap: Bootstrap,
): Float32Array[] {
  const medians = new Float32Array(seeds.length * histograms.length);
  const counts = histograms.map((histogram) => histogram.counts);
  const keys = Uint32Array.from(histograms, ({ key }) => key);
  native.probeScores(counts, keys, events, Uint32Array.from(seeds), encode(bootstrap), medians);
  return seeds.map((_, index) => piece(medians, index, histograms.length));
}
