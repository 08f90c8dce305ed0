import type { ColumnStatistics } from '../../contract/data/views.ts';
import { summarise, summariseInBackground } from '../../kernels/events.ts';
import type { Events } from '../../selection/events.ts';
import { selectionOf } from '../../selection/selection.ts';
import type { Rows } from '../../numerics/rows.ts';
import { sentinelsAs, sentinelsOf } from '../../expressions/recipe.ts';

/** Fewer values than this are summed sooner than another thread would wake. */
const MIN_BACKGROUND_VALUES = 1 << 14;

class Summary {
  readonly sentinels: Float64Array;
  missing = 0;
  count = 0;
  sum = 0;
  min = Infinity;
  max = -Infinity;

  constructor(sentinels: number[]) {
    this.sentinels = Float64Array.from(sentinels);
  }

  /** Takes what `summarise` made of so many values. */
  add(length: number, [count, sum, min, max, sentinels]: Float64Array): void {
    this.missing += length - count + sentinels;
    this.count += count;
    this.sum += sum;
    this.min = Math.min(this.min, min);
    this.max = Math.max(this.max, max);
  }
}

/** Summarises the values as they were read. Those that `sentinels` names also count as missing. */
export async function columnStatistics(
  events: Events,
  names: string[],
  sentinels = events.analysis.sentinels,
): Promise<ColumnStatistics[]> {
  const columns = names.map((name) => {
    const { type } = events.column(name);
    return {
      name,
      type,
      summary: new Summary(sentinelsAs(type, sentinelsOf({ ...events.analysis, sentinels }, name))),
    };
  });
  const allRows = async (): Promise<Rows> => (await selectionOf(events)).rows('all');
  for await (const [index, values] of events.doubles(names, allRows)) {
    const { summary } = columns[index];
    const sum = values.length < MIN_BACKGROUND_VALUES ? summarise : summariseInBackground;
    summary.add(values.length, await sum(values, summary.sentinels));
  }
  return columns.map(({ name, type, summary: { missing, count, sum, min, max } }) => ({
    name,
    missing,
    ...(count > 0 && type !== 'text'
      ? { min, max, mean: sum / count }
      : { min: null, max: null, mean: null }),
  }));
}
