import { bisectLeft } from 'd3-array';
import type { Rows } from '../numerics/rows.ts';
import { thinRows } from '../frames/sampling.ts';

const ROWS_FOR_CORE = 64;
/** By chance, a hole is wider than this many rows on both of its sides together once in a million times. */
const EDGE_ROWS = 10;
/** With fewer values in the hole, the column is a category that one class happens to lack, such as a decay channel. */
const MIN_LEVELS = 16;
/** A cut leaves an edge at most this many times thinner than the bulk, where a natural tail dwindles away. */
const MAX_THINNING = 4;
/** With fewer, the rows at a lone edge are too much of the class to tell it from a tail. */
const MIN_LONE_SIDEBAND = 200;

const sortedAt = (values: Float32Array, rows: Rows): Float32Array =>
  Float32Array.from(rows, (row) => values[row])
    .filter((value) => !Number.isNaN(value))
    .sort();

/**
 * On how many sides the `outer` rows stop sharply at a window that holds most of the `inner` ones, as sidebands do
 * about a signal. Its tails may reach into them, as simulated signal is seldom cut to the window.
 */
export function sidebandCount(values: Float32Array, inner: Rows, outer: Rows): 0 | 1 | 2 {
  const some = sortedAt(values, thinRows(inner, ROWS_FOR_CORE));
  const [from, to] = [3 / 8, 5 / 8].map((share) => some[Math.floor(share * some.length)]);
  // An ordinary column is done with after a few rows, and is never sorted.
  if (some.length === 0 || outer.some((row) => values[row] >= from && values[row] <= to)) return 0;

  const sides = sortedAt(values, outer);
  const above = bisectLeft(sides, from);
  const [low = -Infinity, high = Infinity] = [sides[above - 1], sides[above]];
  const inside = sortedAt(values, inner).filter((value) => value > low && value < high);
  if (2 * inside.length < inner.length || new Set(inside).size < MIN_LEVELS) return 0;

  // Each is NaN where that side has too few rows, and then fails its comparison.
  const [lower, upper] = [low - sides[above - 1 - EDGE_ROWS], sides[above + EDGE_ROWS] - high];
  if (above > 0 && above < sides.length) return high - low > lower + upper ? 2 : 0;
  if (sides.length < MIN_LONE_SIDEBAND) return 0;
  const bulk = sides[Math.floor(0.75 * sides.length)] - sides[Math.floor(0.25 * sides.length)];
  const usual = (2 * EDGE_ROWS * bulk) / sides.length;
  return (above > 0 ? lower : upper) < MAX_THINNING * usual ? 1 : 0;
}
