import type { Frame } from '../frames/frame.ts';
import { auc } from '../metrics/auc.ts';
import { gather } from '../kernels/gather.ts';
import { scoredEvents } from '../metrics/scored.ts';
import { withVariable } from '../metrics/two-sample.ts';
import { allRows, thinRows } from '../numerics/rows.ts';

const MOST_EVENTS = 100_000;

/** Each feature's own AUC, folded to at least 0.5, best first. */
export function loneFeatures(frame: Frame): { name: string; auc: number }[] {
  const rows = thinRows(allRows(frame.rowCount), MOST_EVENTS);
  const events = scoredEvents(frame, new Float64Array(), rows);
  return frame.columns
    .map((column) => {
      const area = auc(withVariable(events, gather(column.values(), rows)));
      return { name: column.name, auc: Math.max(area, 1 - area) };
    })
    .sort((a, b) => b.auc - a.auc);
}
