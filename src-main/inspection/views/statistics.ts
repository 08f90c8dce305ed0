import type { ColumnStatistics } from '../../contract/data/views.ts';
import { summarise, summariseInBackground } from '../../kernels/events.ts';
import type { Events } from '../../selection/events.ts';
import { selectionOf } from '../../selection/selection.ts';
import type { Rows } from '../../numerics/rows.ts';
import { sentinelsAs, sentinelsOf } from '../../expressions/recipe.ts';

/** Fewer values than this are summed sooner than another thread would wake. */
const MIN_BACKGROUND_VALUES = 1 << 14;

/** Summarises the values as they were read. Those that `sentinels` names also count as missing. */
export async function columnStatistics(
  events: Events,
  names: string[],
  sentinels = events.analysis.sentinels,
): Promise<ColumnStatistics[]> {
  const definitions = { ...events.analysis, sentinels };
  const totals = names.map((name) => {
    const { type } = events.column(name);
    const own = Float64Array.from(sentinelsAs(type, sentinelsOf(definitions, name)));
    return { name, type, sentinels: own, missing: 0, count: 0, sum: 0, min: Infinity, max: -Infinity };
  });
  const allRows = async (): Promise<Rows> => (await selectionOf(events)).rows('all');
  for await (const [index, values] of events.doubles(names, allRows)) {
    const total = totals[index];
    const kernel = values.length < MIN_BACKGROUND_VALUES ? summarise : summariseInBackground;
    const [count, sum, min, max, atSentinels] = await kernel(values, total.sentinels);
    total.missing += values.length - count + atSentinels;
    total.count += count;
    total.sum += sum;
    total.min = Math.min(total.min, min);
    total.max = Math.max(total.max, max);
  }
  return totals.map(({ name, type, missing, count, sum, min, max }) => ({
    name,
    missing,
    ...(count > 0 && type !== 'text'
      ? { min, max, mean: sum / count }
      : { min: null, max: null, mean: null }),
  }));
}
