import type { Density, Scatter } from '../../contract/data/views.ts';
import { thinRows } from '../../numerics/rows.ts';
import { mapColumns } from '../events/arrays.ts';
import type { Events } from '../events/events.ts';
import { byGroup, GROUPS } from '../events/labels.ts';
import { selectionOf } from '../events/selection.ts';
import { inSlices } from '../events/slices.ts';
import { axisFor, binOf, binsPerUnit } from './binning.ts';
import { eventsForDrawing } from './histograms.ts';

const BINS_FOR_RANGE = 40;

/** Lists are paired element by element. */
function eventsForPairing(events: Events, columns: string[]): Events {
  const list = columns.find((name) => events.column(name).list);
  return list === undefined ? events : eventsForDrawing(events, list);
}

export async function density(all: Events, xName: string, yName: string, bins: number): Promise<Density> {
  const events = eventsForPairing(all, [xName, yName]);
  const selection = await selectionOf(events);
  const rows = await selection.rows('shown');
  const [xs, ys] = await mapColumns(events, [xName, yName], (values) => values.slice());
  const [x, y] = [axisFor(xs, rows, bins), axisFor(ys, rows, bins)];
  const [xPerUnit, yPerUnit] = [binsPerUnit(x), binsPerUnit(y)];
  const cells = GROUPS.map(() => new Float64Array(x.bins * y.bins));
  await inSlices(0, rows.length, (from, to) => {
    for (let at = from; at < to; at++) {
      const row = rows[at];
      const i = binOf(xs[row], x.low, xPerUnit, x.bins);
      const j = binOf(ys[row], y.low, yPerUnit, y.bins);
      if (i < x.bins && j < y.bins) cells[selection.groups[row]][j * x.bins + i] += selection.weights[row];
    }
  });
  return { x, y, ...byGroup((group) => [...cells[group]]) };
}

export async function scatter(all: Events, columns: string[], limit: number): Promise<Scatter> {
  const events = eventsForPairing(all, columns);
  const selection = await selectionOf(events);
  const [shown, grouped] = [await selection.rows('shown'), await selection.shownByGroup()];
  const drawn = GROUPS.map((group) => [...thinRows(grouped[group], limit)]);
  const picked = await mapColumns(events, columns, (values) => ({
    axis: axisFor(values, shown, BINS_FOR_RANGE),
    values: drawn.map((rows) => rows.map((row) => (Number.isNaN(values[row]) ? null : values[row]))),
  }));
  return {
    ranges: picked.map(({ axis: { low, high } }) => ({ low, high })),
    ...byGroup((group) => ({
      total: grouped[GROUPS[group]].length,
      weights: drawn[group].map((row) => selection.weights[row]),
      values: picked.map(({ values }) => values[group]),
    })),
  };
}
