import type { CategoryFigures } from '../contract/runs/routing.ts';
import { classCounts, hasBothClasses } from '../frames/classes.ts';
import type { Frame } from '../frames/frame.ts';
import { gather } from '../kernels/gather.ts';
import { aucMetric } from '../metrics/auc.ts';
import { rankEvents, scoredEvents } from '../metrics/scored.ts';
import { allRows, filterRows, type Rows } from '../numerics/rows.ts';

/** Compares two models' margins, which are by frame row, where `routes` has each category's value and then everywhere. */
export function categoryFigures(
  frame: Frame,
  routes: Float32Array,
  categories: { value: number; name: string }[],
  margins: [own: Float64Array, single: Float64Array],
): CategoryFigures[] {
  function figures(name: string, rows: Rows): CategoryFigures {
    const [background, signal] = classCounts(frame, rows);
    if (!hasBothClasses(frame, rows)) return { name, signal, background, auc: null };
    const [own, single] = margins.map((all) => rankEvents(scoredEvents(frame, gather(all, rows), rows)));
    const auc = {
      own: aucMetric.estimate(own),
      single: aucMetric.estimate(single),
      gain: aucMetric.difference(own, single),
    };
    return { name, signal, background, auc };
  }
  const all = allRows(frame.rowCount);
  return [
    ...categories.map(({ value, name }) =>
      figures(
        name,
        filterRows(all, (row) => routes[row] === value),
      ),
    ),
    figures('All', all),
  ];
}
