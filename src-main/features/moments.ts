import { group, range } from 'd3-array';
import { centreColumns, type ColumnDescription, describeColumns } from '../kernels/columns.ts';
import { markFinite, missingHashes, square } from '../kernels/preprocessing.ts';
import { gather } from '../kernels/gather.ts';
import { crossProducts } from '../kernels/matrix.ts';
import type { WeightedColumns } from './table.ts';

export interface Moments {
  described: ColumnDescription[];
  /** The columns that are missing in the same events, as lists of indices. */
  patterns: number[][];
  /** Of two columns, over the events that have both. */
  correlation(a: number, b: number): number;
  /** The weight of the events that have both, as a share of those that have either. */
  overlap(a: number, b: number): number;
  /** The mean and standard deviation of what `centreColumns` makes of a column. */
  spread(column: number): { mean: number; sd: number };
}

/** Events are centred a block at a time, which spares a copy of the table. This many make 16 shares of a product. */
const BLOCK_ROWS = 2 ** 14;
/** A variance below this share of the mean square is rounding error. */
const MIN_VARIANCE = 1e-5;

function missingPatterns({ columns, rows }: WeightedColumns, described: ColumnDescription[]): number[][] {
  const hashes = described.some(({ missing }) => missing > 0) ? missingHashes(columns, rows) : [];
  return [...group(range(columns.length), (column) => hashes[column]).values()];
}

function addTo(total: Float64Array, part: Float64Array): void {
  for (let index = 0; index < total.length; index++) total[index] += part[index];
}

/**
 * Weighted sums from which Pearson correlations leave missing values out pair by pair. A missing value is centred to
 * 0, and each pattern adds a column that is 1 where it is present, so one product gives every pair's own sums.
 */
export function momentsOf(table: WeightedColumns): Moments {
  const { columns, rows, weights } = table;
  const described = describeColumns(columns, rows, weights);
  const patterns = missingPatterns(table, described);
  const patternOf: number[] = [];
  patterns.forEach((members, pattern) => members.forEach((column) => (patternOf[column] = pattern)));

  const width = columns.length + patterns.length;
  const blockRows = Math.min(rows.length, BLOCK_ROWS);
  const buffers = range(width).map(() => new Float32Array(blockRows));
  const products = new Float64Array(width * width);
  const squares = new Float64Array(columns.length * patterns.length);
  for (let begin = 0; begin < rows.length; begin += blockRows) {
    const some = rows.subarray(begin, begin + blockRows);
    const block = buffers.map((buffer) => buffer.subarray(0, some.length));
    const [centred, present] = [block.slice(0, columns.length), block.slice(columns.length)];
    centreColumns(columns, some, described, centred);
    present.forEach((flags, pattern) => {
      flags.set(gather(columns[patterns[pattern][0]], some));
      markFinite(flags, 1);
    });
    const options = { weights: weights.subarray(begin, begin + blockRows) };
    addTo(products, crossProducts(block, options));
    if (patterns.length === 1) continue;
    for (const values of centred) square(values);
    addTo(squares, crossProducts(centred, { ...options, right: present }));
  }
  if (patterns.length === 1) squares.set(columns.map((_, column) => products[column * (width + 1)]));

  const flag = (column: number): number => columns.length + patternOf[column];
  const shared = (a: number, b: number): number => products[flag(a) * width + flag(b)];
  // Each column's mean and deviation among the events of each pattern, which millions of pairs share.
  const [means, deviations] = [0, 1].map(() => new Float64Array(squares.length));
  const cell = (column: number, other: number): number => column * patterns.length + patternOf[other];
  for (let a = 0; a < columns.length; a++) {
    for (const [b] of patterns) {
      if (!(shared(a, b) > 0)) continue;
      const mean = (means[cell(a, b)] = products[a * width + flag(b)] / shared(a, b));
      const meanSquare = squares[cell(a, b)] / shared(a, b);
      const variance = meanSquare - mean * mean;
      deviations[cell(a, b)] = variance > MIN_VARIANCE * Math.abs(meanSquare) ? Math.sqrt(variance) : 0;
    }
  }
  return {
    described,
    patterns,
    correlation: (a, b) => {
      if (a === b) return 1;
      const scale = deviations[cell(a, b)] * deviations[cell(b, a)];
      if (scale === 0) return 0;
      const covariance = products[a * width + b] / shared(a, b) - means[cell(a, b)] * means[cell(b, a)];
      return Math.max(-1, Math.min(1, covariance / scale));
    },
    overlap: (a, b) => (shared(a, b) > 0 ? shared(a, b) / (shared(a, a) + shared(b, b) - shared(a, b)) : 0),
    spread: (column) => ({ mean: means[cell(column, column)], sd: deviations[cell(column, column)] }),
  };
}
