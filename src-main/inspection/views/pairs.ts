import { cross, range } from 'd3-array';
import type { Density, Scatter } from '../../contract/data/views.ts';
import { fillHistogram } from '../../kernels/events.ts';
import { thinRows } from '../../frames/sampling.ts';
import type { Events } from '../../selection/events.ts';
import { byGroup, placeOf } from '../../selection/labels.ts';
import { selectionOf } from '../../selection/selection.ts';
import { axisFor } from '../../frames/axis.ts';
import { eventsForDrawing } from './histograms.ts';

const BINS_FOR_RANGE = 40;

export async function density(all: Events, xName: string, yName: string, bins: number): Promise<Density> {
  const events = eventsForDrawing(all, xName, yName);
  const selection = await selectionOf(events);
  const rows = await selection.rows('shown');
  const [xs, ys] = await Promise.all([events.feature(xName), events.feature(yName)]);
  const [x, y] = [axisFor(xs, rows, bins), axisFor(ys, rows, bins)];
  const sums = await fillHistogram([ys, xs], [y, x], rows, selection.weights, selection);
  const weightAt = (place: number, j: number, i: number): number =>
    sums[3 * ((place * (y.bins + 1) + j) * (x.bins + 1) + i) + 1];
  return {
    x,
    y,
    ...byGroup((group) => {
      const place = placeOf(group, selection);
      return cross(range(y.bins), range(x.bins), (j, i) => weightAt(place, j, i));
    }),
  };
}

export async function scatter(all: Events, columns: string[], limit: number): Promise<Scatter> {
  const events = eventsForDrawing(all, ...columns);
  const selection = await selectionOf(events);
  const sets = ['shown', 'trainSignal', 'trainBackground', 'data'] as const;
  const [shown, signal, background, unlabelled] = await Promise.all(sets.map(selection.rows));
  const grouped = { signal, background, unlabelled };
  const drawn = byGroup((group) => [...thinRows(grouped[group], limit)]);
  const picked = await events.mapFeatures(columns, (values) => ({
    axis: axisFor(values, shown, BINS_FOR_RANGE),
    values: byGroup((group) => drawn[group].map((row) => (Number.isNaN(values[row]) ? null : values[row]))),
  }));
  return {
    ranges: picked.map(({ axis: { low, high } }) => ({ low, high })),
    ...byGroup((group) => ({
      total: grouped[group].length,
      weights: drawn[group].map((row) => selection.weights[row]),
      values: picked.map(({ values }) => values[group]),
    })),
  };
}
