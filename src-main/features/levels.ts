// A feature's fine bins, merged into a few levels that hold about as many events each.
import { range, sum } from 'd3-array';
import type { Report } from '../contract/progress.ts';
import { binnedColumns } from '../frames/binned.ts';
import { selectColumns } from '../frames/frame.ts';
import { type Histogram, LEVEL_SUMS, sumByBin, type WeightedEvents } from '../kernels/ranking.ts';
import type { TrainingSet } from '../learners/learner.ts';
import { gather } from '../kernels/gather.ts';
import { unitWeights } from './table.ts';

export interface LevelledColumn extends Histogram {
  /** By frame row. */
  bins: Uint8Array;
  levelOfBin: Uint8Array;
}

export interface Levelling {
  levels: number;
  /** Missing values get one more level, and do not just count as the lowest. */
  missingApart: boolean;
}

const BATCH = 64;

export function eventsOf({ frame, rows, weights }: TrainingSet): WeightedEvents {
  return { labels: gather(frame.labels, rows), weights: unitWeights(weights, rows) };
}

/** The events in a level, once each bin too full to share one has taken its own. */
function levelSize(counts: number[], levels: number): number {
  let [rest, size] = [sum(counts), sum(counts) / levels];
  for (const [taken, count] of counts.toSorted((a, b) => b - a).entries()) {
    if (count <= size || count === rest) break;
    rest -= count;
    size = rest / (levels - taken - 1);
  }
  return size;
}

/** The classes play no part, so a shuffled copy of a column has the same levels as the column. */
function merge(fine: Histogram, { levels, missingApart }: Levelling): Omit<LevelledColumn, 'bins'> {
  const ordered = Array.from(fine.counts, (count, bin) => (missingApart && bin === 0 ? 0 : count));
  const size = levelSize(ordered, levels);
  const total = sum(ordered, (count) => Math.min(count, size));
  const levelOfBin = new Uint8Array(ordered.length);
  const counts = new Uint32Array(levels + 1);
  const sums = new Float64Array(counts.length * LEVEL_SUMS);
  let [below, level, lastSlot] = [0, -1, NaN];
  for (const [bin, count] of fine.counts.entries()) {
    if (count === 0) continue;
    const share = Math.min(ordered[bin], size);
    const slot = share === 0 ? -1 : Math.floor((levels * (below + share / 2)) / total);
    if (slot !== lastSlot) level++;
    [below, lastSlot] = [below + share, slot];
    levelOfBin[bin] = level;
    counts[level] += count;
    for (let k = 0; k < LEVEL_SUMS; k++) sums[level * LEVEL_SUMS + k] += fine.sums[bin * LEVEL_SUMS + k];
  }
  return {
    levelOfBin,
    counts: counts.subarray(0, level + 1),
    sums: sums.subarray(0, (level + 1) * LEVEL_SUMS),
  };
}

export function levelledColumns(
  training: TrainingSet,
  levelling: Levelling,
  report: Report<never>,
): LevelledColumn[] {
  const { frame, rows } = training;
  const events = eventsOf(training);
  return range(0, frame.columns.length, BATCH).flatMap((first) => {
    report({ fraction: first / frame.columns.length });
    const batch = selectColumns(frame, range(first, Math.min(first + BATCH, frame.columns.length)));
    const bins = binnedColumns(batch).map((column) => column.bins);
    return sumByBin(bins, rows, events).map((fine, index) => ({
      bins: bins[index],
      ...merge(fine, levelling),
    }));
  });
}
