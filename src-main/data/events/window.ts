import { bisectLeft } from 'd3-array';
import { type Rows, thinRows } from '../../numerics/rows.ts';

const ROWS_FOR_CORE = 64;
/** By chance, a hole is wider than this many rows on both of its sides together once in a million times. */
const EDGE_ROWS = 10;
/** With fewer values in the hole, the column is a category that one class happens to lack, such as a decay channel. */
const MIN_LEVELS = 16;

const sortedAt = (values: Float32Array, rows: Rows): Float32Array =>
  Float32Array.from(rows, (row) => values[row])
    .filter((value) => !Number.isNaN(value))
    .sort();

/**
 * Whether most of the `inner` rows lie in a sharp-edged hole among the `outer` ones, as signal does between sidebands.
 * Its tails may reach into them, as simulated signal is seldom cut to the window.
 */
export function isWindowed(values: Float32Array, inner: Rows, outer: Rows): boolean {
  const some = sortedAt(values, thinRows(inner, ROWS_FOR_CORE));
  const [from, to] = [3 / 8, 5 / 8].map((share) => some[Math.floor(share * some.length)]);
  // An ordinary column is done with after a few rows, and is never sorted.
  if (some.length === 0 || outer.some((row) => values[row] >= from && values[row] <= to)) return false;

  const sides = sortedAt(values, outer);
  const above = bisectLeft(sides, from);
  if (above <= EDGE_ROWS || above + EDGE_ROWS >= sides.length) return false;
  const [low, high] = [sides[above - 1], sides[above]];
  const edges = low - sides[above - 1 - EDGE_ROWS] + (sides[above + EDGE_ROWS] - high);
  const inside = sortedAt(values, inner).filter((value) => value > low && value < high);
  return high - low > edges && 2 * inside.length >= inner.length && new Set(inside).size >= MIN_LEVELS;
}
