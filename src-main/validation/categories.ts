import type { Classifier } from '../contract/model/classifier.ts';
import type { CategoryFigures } from '../contract/runs/routing.ts';
import { classCounts, hasBothClasses } from '../frames/classes.ts';
import type { Frame } from '../frames/frame.ts';
import { gather } from '../kernels/gather.ts';
import { project } from '../metrics/discriminant.ts';
import { metricFor } from '../metrics/index.ts';
import { improvement } from '../metrics/metric.ts';
import { rankEvents } from '../metrics/scored.ts';
import { outputs } from '../models/score.ts';
import { allRows, filterRows, type Rows } from '../numerics/rows.ts';

/** A model, and the events in the columns that it takes. */
type Judged = { classifier: Classifier; frame: Frame };

/** Compares two models where `routes` has each category's value, and then everywhere. */
export function categoryFigures(
  models: [own: Judged, single: Judged],
  routes: Float32Array,
  categories: { value: number; name: string }[],
  quantiles?: number[],
): CategoryFigures[] {
  const [{ frame }] = models;
  const metric = metricFor(frame);
  const scored = models.map((model) => outputs(model.classifier, model.frame));

  function figures(name: string, rows: Rows): CategoryFigures {
    const events = classCounts(frame, rows);
    if (!hasBothClasses(frame, rows)) return { name, events, values: null };
    const [own, single] = scored.map((all) => {
      const some = all.map((output) => gather(output, rows));
      return rankEvents(project(some, frame, rows, undefined, quantiles));
    });
    const gain = improvement(metric, own, single);
    return { name, events, values: { own: metric.estimate(own), single: metric.estimate(single), gain } };
  }
  const all = allRows(frame.rowCount);
  const rowsOf = (value: number): Rows => filterRows(all, (row) => routes[row] === value);
  return [...categories.map(({ value, name }) => figures(name, rowsOf(value))), figures('All', all)];
}
