import type { ColumnStatistics } from '../../contract/data/views.ts';
import type { Operand } from '../../expressions/compile.ts';
import { summarise, summariseInBackground } from '../../kernels/events.ts';
import { readDoubles } from '../../kernels/stored.ts';
import type { Events, Selector } from '../../selection/events.ts';
import { storedExtents } from '../../selection/features.ts';
import { scanRows } from '../../selection/scan.ts';
import { selectionOf } from '../../selection/selection.ts';
import { batches } from '../../numerics/slices.ts';
import { sentinelsAs, sentinelsOf } from '../../expressions/recipe.ts';

const COLUMNS_PER_SCAN = 64;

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

/** Text counts only as there or not. */
function asDoubles({ sql, type, list }: Operand): string {
  const number = (value: string): string =>
    type === 'text' ? `CASE WHEN ${value} IS NOT NULL THEN 0 END` : value;
  return list
    ? `list_transform(${sql}, lambda element: (${number('element')})::DOUBLE)`
    : `(${number(sql)})::DOUBLE`;
}

/** Of the values as read. Those that `sentinels` names also count as missing. */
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
  const selectorOf =
    (some: typeof columns): Selector =>
    (sql) =>
      some.map(({ name }) => asDoubles(events.operand(sql, name)));
  const stored = await storedExtents(events.edited({ sentinels: [] }), names);
  const computed = columns.filter(({ name }) => !stored.has(name));
  if (computed.length > 0) await events.queries(selectorOf(computed));
  const rows = await (await selectionOf(events)).rows('all');

  const buffer = new Float64Array(rows.length);
  for (const { name, summary } of columns) {
    events.work.signal?.throwIfAborted();
    const extents = stored.get(name);
    if (extents)
      summary.add(
        rows.length,
        await summariseInBackground(await readDoubles(extents, rows, buffer), summary.sentinels),
      );
  }
  for (const some of batches(computed, COLUMNS_PER_SCAN)) {
    for await (const batch of scanRows(events, selectorOf(some), rows)) {
      for (const [index, { summary }] of some.entries()) {
        const values = batch.columns[index].values as Float64Array;
        summary.add(values.length, summarise(values, summary.sentinels));
      }
    }
  }
  return columns.map(({ name, type, summary: { missing, count, sum, min, max } }) => ({
    name,
    missing,
    ...(count > 0 && type !== 'text'
      ? { min, max, mean: sum / count }
      : { min: null, max: null, mean: null }),
  }));
}
