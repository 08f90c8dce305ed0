import { greatest } from 'd3-array';
import type { Proposal } from '../../contract/runs/features/construction.ts';
import type { FrameColumn } from '../../frames/frame.ts';
import { thinRows } from '../../frames/sampling.ts';
import { allRows, filterRows } from '../../numerics/rows.ts';
import { rankMoments } from '../correlations.ts';

const MIN_CORRELATION = 0.9;
const ROWS_COMPARED = 3000;
const MIN_SHARED_ROWS = 20;

/** The spectator that the values follow most closely, if they follow any, among the events that have both. */
export function rebuiltSpectator(values: Float32Array, spectators: FrameColumn[]): Proposal['rebuilds'] {
  const followed = spectators.flatMap((column) => {
    const own = column.values();
    const shared = filterRows(allRows(values.length), (row) => !Number.isNaN(values[row] + own[row]));
    if (shared.length < MIN_SHARED_ROWS) return [];
    const rows = thinRows(shared, ROWS_COMPARED);
    const weights = new Float32Array(rows.length).fill(1);
    const correlation = rankMoments({ columns: [values, own], rows, weights }).correlation(0, 1);
    return Math.abs(correlation) >= MIN_CORRELATION ? { spectator: column.name, correlation } : [];
  });
  return greatest(followed, ({ correlation }) => Math.abs(correlation)) ?? null;
}
