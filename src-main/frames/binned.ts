import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { assignBins, findEdges, inBatches, MAX_BINS } from '../kernels/binning.ts';
import { mixHash } from '../numerics/random.ts';
import { allRows, type Rows } from '../numerics/rows.ts';
import { weightedRows } from './classes.ts';
import { thinRows } from './sampling.ts';
import type { Frame, FrameColumn } from './frame.ts';

export interface BinnedColumn {
  /** By frame row. 0 is missing, and any other bin is one more than the number of edges at or below the value. */
  bins: Uint8Array;
  /** Finite and ascending. There are two more bins than edges. */
  edges: Float32Array;
}

/** Raised when the edges are chosen differently, so that files cached before are not read. */
const BINNING_VERSION = 2;

/** The rows that decide a frame's edges, and their hash. */
interface EdgeSample {
  rows: Rows;
  hash: number;
}

const edgeSamples = new WeakMap<Float64Array, EdgeSample>();
const remembered = new WeakMap<FrameColumn, Map<string, BinnedColumn>>();

function edgeSample(frame: Frame): EdgeSample {
  let sample = edgeSamples.get(frame.weights);
  if (!sample) {
    const weighted = weightedRows(frame, allRows(frame.rowCount));
    const rows = thinRows(weighted, Math.max(2 ** 15, weighted.length >> 4));
    sample = { rows, hash: rows.reduce(mixHash, BINNING_VERSION) };
    edgeSamples.set(frame.weights, sample);
  }
  return sample;
}

/** The file holds the edges and then the bins. */
function readBinned(path: string, rowCount: number): BinnedColumn {
  const { buffer, byteOffset, byteLength } = readFileSync(path);
  const edges = new Float32Array(buffer, byteOffset, (byteLength - rowCount) / 4);
  return { edges, bins: new Uint8Array(buffer, byteOffset + edges.byteLength, rowCount) };
}

function writeBinned(path: string, { edges, bins }: BinnedColumn): void {
  const partial = `${path}.${process.pid}.partial`;
  try {
    writeFileSync(partial, edges);
    writeFileSync(partial, bins, { flag: 'a' });
    renameSync(partial, path);
  } catch {
    // A full disk costs only the time to bin again.
    try {
      rmSync(partial, { force: true });
    } catch {
      // So does a virus scanner that holds the file, which then goes with the workspace.
    }
  }
}

/**
 * Each column in at most `binCount` bins, the missing one included, with edges from the rows that have a weight.
 * The result is kept for as long as the column object, and on disk beside its file. Do not change it.
 */
export function binnedColumns(frame: Frame, binCount = MAX_BINS): BinnedColumn[] {
  const sample = edgeSample(frame);
  const key = `${binCount}-${sample.hash.toString(16)}`;
  const pathOf = ({ file }: FrameColumn): string | undefined => file && `${file}.${key}.bins`;
  const recall = (column: FrameColumn): BinnedColumn | undefined => remembered.get(column)?.get(key);
  const remember = (column: FrameColumn, binned: BinnedColumn): void => {
    remembered.set(column, (remembered.get(column) ?? new Map()).set(key, binned));
  };

  for (const column of frame.columns) {
    const path = pathOf(column);
    if (path && !recall(column) && existsSync(path)) remember(column, readBinned(path, frame.rowCount));
  }
  const unbinned = frame.columns.filter((column) => !recall(column));
  for (const batch of inBatches(unbinned, frame.rowCount)) {
    const values = batch.map((column) => column.values());
    const edges = findEdges(values, sample.rows, binCount);
    assignBins(values, edges).forEach((bins, index) => {
      const binned = { bins, edges: edges[index] };
      const path = pathOf(batch[index]);
      remember(batch[index], binned);
      if (path) writeBinned(path, binned);
    });
  }
  return frame.columns.map((column) => recall(column) as BinnedColumn);
}
