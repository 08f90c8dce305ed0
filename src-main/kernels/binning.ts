import type { Rows } from '../numerics/rows.ts';
import { batches } from '../numerics/slices.ts';
import { kernels } from './addon.ts';
import { threadCount } from './threads.ts';

/** The missing bin is one of them. */
export const MAX_BINS = 256;
export const MAX_EDGES = MAX_BINS - 2;

const native = kernels<{
  findEdges(columns: Float32Array[], rows: Rows, binCount: number): Float32Array[];
  assignBins(
    columns: Float32Array[],
    rows: Rows | undefined,
    edges: Float32Array[],
    bins: Uint8Array[],
  ): void;
}>();

/** For each column, finite and ascending edges that make at most `binCount` bins of its values at `rows`. */
export const findEdges = native.findEdges;

/** Bin 0 is missing, and any other is one more than the number of edges at or below the value. */
export function assignBins(
  columns: Float32Array[],
  edges: Float32Array[],
  rows?: Rows,
  bins: Uint8Array[] = columns.map((values) => new Uint8Array((rows ?? values).length)),
): Uint8Array[] {
  native.assignBins(columns, rows, edges, bins);
  return bins;
}

/** Groups columns, so that the threads have work and yet few are in memory as floats at once. */
export function inBatches<T>(columns: readonly T[], rowCount: number): T[][] {
  return batches(columns, Math.max(threadCount(), Math.floor(2 ** 23 / Math.max(1, rowCount))));
}
