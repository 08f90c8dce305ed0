// How well a regression does in bins of its target, or of any column.
import { pairs, range, sum } from 'd3-array';
import type { Estimate } from '../contract/performance.ts';
import type { InputOf } from '../contract/runs/index.ts';
import type { Response, ResponseFigures } from '../contract/runs/response.ts';
import { parseExpression } from '../expressions/parse.ts';
import { columnValues, type Frame } from '../frames/frame.ts';
import { gather } from '../kernels/gather.ts';
import { meanOf, predictionIn } from '../metrics/losses.ts';
import type { Scored } from '../metrics/scored.ts';
import { uncrossed } from '../models/link.ts';
import { weightedQuantiles } from '../numerics/quantiles.ts';
import { allRows, filterRows, type Rows } from '../numerics/rows.ts';
import { effectiveCount } from '../statistics/scores.ts';

const CENTRAL = [0.16, 0.5, 0.84];
/** With fewer effective events, the ends of the central 68% rest on one or two. */
const MIN_EVENTS = 15;

/** A quantile's error is how far the binomial error of its share moves it, which assumes no shape. */
function figuresOf(values: Float64Array, all: Float64Array, among: Rows): ResponseFigures | null {
  const rows = filterRows(among, (row) => Number.isFinite(values[row]));
  const weights = gather(all, rows);
  const events = effectiveCount(
    sum(weights),
    sum(weights, (weight) => weight ** 2),
  );
  if (!(sum(weights) > 0 && events >= MIN_EVENTS)) return null;
  const shares = CENTRAL.flatMap((share) =>
    [-1, 0, 1].map((side) => share + side * Math.sqrt((share * (1 - share)) / events)),
  );
  const found = weightedQuantiles(gather(values, rows), weights, shares);
  const [low, response, high] = range(0, shares.length, 3).map((at): Estimate => ({
    value: found[at + 1],
    error: (found[at + 2] - found[at]) / 2,
  }));
  return {
    response,
    resolution: { value: (high.value - low.value) / 2, error: Math.hypot(low.error, high.error) / 2 },
  };
}

function baselineOf(frame: Frame, train: Frame, column?: string): { title: string; at(row: number): number } {
  if (column !== undefined) {
    const values = columnValues(frame, column);
    return { title: column, at: (row) => values[row] };
  }
  const { expression, values } = train.target as Extract<Frame['target'], { kind: 'values' }>;
  const top = expression ? parseExpression(expression) : undefined;
  // Such a target is a correction, and to make none is to predict 1.
  if (top?.kind === 'binary' && top.operator === '/') return { title: 'no correction', at: () => 1 };
  const { value } = meanOf(new Float64Array(values), train);
  return { title: "the target's mean", at: () => value };
}

/** `events` are the frame's, with the model's predictions. An event that lacks the column is in no bin. */
export function responseOf(
  events: Scored,
  frame: Frame,
  train: Frame,
  { column, before, bins }: InputOf<'response'>,
): Response {
  const { outputs, truths, quantiles = [] } = predictionIn(events);
  const { weights, keys, margins } = events;
  const isRatio = truths.every((truth) => truth > 0);
  const compared = (predictionAt: (row: number) => number): Float64Array =>
    margins.map((_, row) => (isRatio ? predictionAt(row) / truths[row] : predictionAt(row) - truths[row]));
  const baseline = baselineOf(frame, train, before);
  const [earlier, later] = [compared(baseline.at), compared((row) => margins[row])];
  const sorted = uncrossed(outputs);
  const covered = margins.map((_, row) =>
    Number(truths[row] >= sorted[0][row] && truths[row] <= sorted[sorted.length - 1][row]),
  );

  const along = column === undefined ? (truths as Float32Array) : columnValues(frame, column);
  const present = filterRows(allRows(frame.rowCount), (row) => Number.isFinite(along[row]));
  const quantilesAlong = (rows: Rows, shares: number[]): number[] =>
    weightedQuantiles(gather(along, rows), new Float64Array(rows.length).fill(1), shares);
  const count = Math.max(Math.min(bins, Math.floor(present.length / (2 * MIN_EVENTS))), 1);
  const edges = quantilesAlong(
    present,
    range(count + 1).map((edge) => edge / count),
  );
  const last = edges[count];
  // The greatest value closes the last bin, unless it is so common that it needs one of its own.
  const starts = [...new Set(edges.slice(0, -1))];
  return {
    isRatio,
    baseline: baseline.title,
    bins: pairs([...starts, Infinity]).flatMap(([low, next]) => {
      const rows = filterRows(present, (row) => along[row] >= low && along[row] < next);
      const after = figuresOf(later, weights, rows);
      if (!after) return [];
      const own = { weights: gather(weights, rows), keys: gather(keys, rows) };
      return {
        low,
        high: Math.min(next, last),
        centre: quantilesAlong(rows, [0.5])[0],
        before: figuresOf(earlier, weights, rows),
        after,
        coverage: quantiles.length > 1 ? meanOf(gather(covered, rows), own) : undefined,
      };
    }),
  };
}
