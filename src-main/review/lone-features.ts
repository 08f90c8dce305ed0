import { rankMoments } from '../features/correlations.ts';
import { unitWeights } from '../features/table.ts';
import type { Frame } from '../frames/frame.ts';
import { auc } from '../metrics/auc.ts';
import { gather } from '../kernels/gather.ts';
import { centralRange } from '../metrics/histograms.ts';
import { scoredEvents } from '../metrics/scored.ts';
import { withVariable } from '../metrics/two-sample.ts';
import { allRows, type Rows } from '../numerics/rows.ts';
import { thinRows } from '../frames/sampling.ts';

const MAX_EVENTS = 100_000;

function rankCorrelations(frame: Frame, truths: Float32Array, rows: Rows): { name: string; auc: number }[] {
  const weights = unitWeights(frame.weights, rows);
  return frame.columns.map(({ name, values }) => ({
    name,
    auc: Math.abs(rankMoments({ columns: [values(), truths], rows, weights }).correlation(0, 1)),
  }));
}

/** Each feature's own AUC, under one cut or a window about either class, folded to at least 0.5, best first. */
export function loneFeatures(frame: Frame): { name: string; auc: number }[] {
  const rows = thinRows(allRows(frame.rowCount), MAX_EVENTS);
  if (frame.target.kind === 'values')
    return rankCorrelations(frame, frame.target.values, rows).sort((a, b) => b.auc - a.auc);
  const events = scoredEvents(frame, new Float64Array(), rows);
  return frame.columns
    .map((column) => {
      const values = gather(column.values(), rows);
      const distances = [0, 1].map((label) => {
        const { low, high } = centralRange(values.filter((_, row) => events.labels[row] === label));
        return values.map((value) => Math.abs(value - (low + high) / 2));
      });
      const areas = [values, ...distances].map((variable) => auc(withVariable(events, variable)));
      return { name: column.name, auc: Math.max(...areas.map((area) => Math.max(area, 1 - area))) };
    })
    .sort((a, b) => b.auc - a.auc);
}
