import type { ColumnStatistics } from '../../contract/data/views.ts';
import type { Operand } from '../../expressions/compile.ts';
import type { Events } from '../events/events.ts';
import { scanRows } from '../events/scan.ts';
import { selectionOf } from '../events/selection.ts';
import { batches } from '../events/slices.ts';
import { sentinelsAs, sentinelsOf } from '../recipe.ts';

const COLUMNS_PER_SCAN = 64;

class Summary {
  missing = 0;
  count = 0;
  sum = 0;
  min = Infinity;
  max = -Infinity;

  add(values: Float64Array, sentinels: number[]): void {
    let { count, min, max } = this;
    let sum = 0;
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      if (!Number.isFinite(value)) continue;
      count++;
      sum += value;
      if (value < min) min = value;
      if (value > max) max = value;
    }
    this.missing += values.length - (count - this.count);
    for (const sentinel of sentinels)
      for (let at = 0; at < values.length; at++) if (values[at] === sentinel) this.missing++;
    Object.assign(this, { count, min, max, sum: this.sum + sum });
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

export async function columnStatistics(events: Events, names: string[]): Promise<ColumnStatistics[]> {
  const columns = names.map((name) => events.column(name));
  await events.queries((sql) => names.map((name) => asDoubles(events.operand(sql, name, true))));
  const rows = await (await selectionOf(events)).rows('all');
  const statistics: ColumnStatistics[] = [];
  for (const some of batches(columns, COLUMNS_PER_SCAN)) {
    const summaries = some.map(() => new Summary());
    const sentinels = some.map(({ name, type, stored }) =>
      sentinelsAs(type, sentinelsOf(events.analysis, name, stored !== null)),
    );
    for await (const batch of scanRows(
      events,
      (sql) => some.map(({ name }) => asDoubles(events.operand(sql, name, true))),
      rows,
    )) {
      batch.columns.forEach(({ values }, index) =>
        summaries[index].add(values as Float64Array, sentinels[index]),
      );
    }
    for (const [index, { missing, count, sum, min, max }] of summaries.entries()) {
      const { name, type } = some[index];
      const numeric = count > 0 && type !== 'text';
      statistics.push({
        name,
        missing,
        ...(numeric ? { min, max, mean: sum / count } : { min: null, max: null, mean: null }),
      });
    }
  }
  return statistics;
}
