// Judges each candidate in one pass, by how far the present model's out-of-fold gradients depend on it. This is a score test.
import type { TrainingSet } from '../../frames/frame.ts';
import { thinRows } from '../../frames/sampling.ts';
import { assignBins, findEdges } from '../../kernels/binning.ts';
import { gather } from '../../kernels/gather.ts';
import { LEVEL_SUMS, sumByBin } from '../../kernels/ranking.ts';
import { allRows } from '../../numerics/rows.ts';
import { batches } from '../../numerics/slices.ts';

export interface Evidence {
  /** The χ² beyond what its bins would gain by chance, twice over, as in Akaike's criterion. */
  gain: number;
  /** In standard deviations. */
  significance: number;
}

const BINS = 32;
/** A peak needs narrow bins and a trend wide ones, so neighbours are also merged in these numbers. */
const MERGES = [1, 2, 4, 8];
const ROWS_FOR_EDGES = 2000;
const COLUMNS_AT_ONCE = 256;

export function coarseBins(columns: Float32Array[]): Uint8Array[] {
  const rows = thinRows(allRows(columns[0].length), ROWS_FOR_EDGES);
  return assignBins(columns, findEdges(columns, rows, BINS + 1));
}

function evidenceOf(sums: Float64Array): Evidence {
  const best = { gain: -Infinity, significance: -Infinity };
  for (const merged of MERGES) {
    let [chiSquare, degrees, gradient, variance] = [0, 0, 0, 0];
    // Bin 0 has the missing values, and stays by itself.
    for (let bin = 0; bin <= BINS; bin++) {
      const at = bin * LEVEL_SUMS;
      gradient += sums[at + 4] - sums[at + 6] - sums[at] + sums[at + 2];
      // The gradients' own squares give their variance, so that a few heavy events cannot look significant.
      variance += sums[at + 1] + sums[at + 3] + sums[at + 5] + sums[at + 7];
      if (bin % merged !== 0 || variance === 0) continue;
      chiSquare += gradient ** 2 / variance;
      degrees++;
      gradient = variance = 0;
    }
    if (degrees < 2) continue;
    // This is Wilson and Hilferty's normal approximation.
    const spread = 2 / (9 * degrees);
    const significance = (Math.cbrt(chiSquare / degrees) - 1 + spread) / Math.sqrt(spread);
    best.gain = Math.max(best.gain, chiSquare - 2 * degrees);
    best.significance = Math.max(best.significance, significance);
  }
  return best;
}

/** The bins and the margins are by frame row. */
export function screen(
  bins: Uint8Array[],
  { frame, rows, weights }: TrainingSet,
  margins: Float64Array,
): Evidence[] {
  const labels = gather(frame.labels, rows);
  const gradients = Float32Array.from(
    rows,
    (row, at) => weights[row] / (1 + Math.exp(labels[at] ? margins[row] : -margins[row])),
  );
  return batches(bins, COLUMNS_AT_ONCE).flatMap((some) =>
    sumByBin(some, rows, { labels, weights: gradients }).map(({ sums }) => evidenceOf(sums)),
  );
}
