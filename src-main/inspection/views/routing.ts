// The values of the category and of the parameter among the selected events.
import type { CategoryCounts, RoutingView } from '../../contract/data/views.ts';
import { categoryNames } from '../../contract/routing.ts';
import { categoryValues, parameterValues } from '../../frames/levels.ts';
import { filterRows } from '../../numerics/rows.ts';
import type { Events } from '../../selection/events.ts';
import { SIGNAL } from '../../selection/labels.ts';
import { selectionOf } from '../../selection/selection.ts';

/** Those that a model is trained at. */
export async function signalValues(events: Events): Promise<number[]> {
  const { parameter } = events.analysis;
  if (!parameter) return [];
  const selection = await selectionOf(events);
  const signal = filterRows(await selection.rows('train'), (row) => selection.labels[row] === SIGNAL);
  return parameterValues(parameter.name, await events.feature(parameter.name), signal);
}

export async function categoryCounts(events: Events): Promise<CategoryCounts | null> {
  const { category } = events.analysis;
  if (!category) return null;
  const [selection, column] = [await selectionOf(events), await events.feature(category.column)];
  const { title, of } = categoryNames(events.analysis, category.column);
  const train = await selection.rows('train');
  const byValue = new Map(
    categoryValues(title, column, train).map((value) => [
      value,
      { value, name: of(value), events: new Array<number>(selection.classCount).fill(0) },
    ]),
  );
  for (const row of train) {
    const own = byValue.get(column[row]);
    if (own && selection.weights[row] !== 0) own.events[selection.labels[row]]++;
  }
  const outside = filterRows(await selection.rows('all'), (row) => !byValue.has(column[row])).length;
  return { title, categories: [...byValue.values()], outside };
}

export const routingView = async (events: Events): Promise<RoutingView> => ({
  category: await categoryCounts(events),
  hypotheses: await signalValues(events),
});
