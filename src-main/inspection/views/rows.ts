import type { Cell, RowPage } from '../../contract/data/views.ts';
import { InputError } from '../../contract/errors.ts';
import type { ValueType } from '../../contract/sources.ts';
import type { Events } from '../../selection/events.ts';
import { entryOf } from '../../selection/identity.ts';
import { groupAt } from '../../selection/labels.ts';
import type { OpenSource } from '../../store/schema.ts';
import { selectionOf } from '../../selection/selection.ts';

/** Finds the shortest decimal that rounds to this float32, so that 0.1 is not shown as 0.10000000149. */
function shortest(value: number): number {
  const candidates = [6, 7, 8].map((digits) => Number(value.toPrecision(digits)));
  return candidates.find((candidate) => Math.fround(candidate) === value) ?? Number(value.toPrecision(9));
}

function toCell(value: unknown, type: ValueType): Cell {
  if (Array.isArray(value)) return value.map((element) => toCell(element, type));
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'number') return value as Cell;
  if (!Number.isFinite(value)) return String(value);
  return type === 'float32' ? shortest(value) : value;
}

/** Reads the columns together, or else one by one, so that a column which cannot be read costs no other. */
async function unreadableAmong(
  events: Events,
  columns: string[],
  sources: OpenSource[],
): Promise<RowPage['unreadable']> {
  try {
    await events.queries((sql) => columns.map((name) => events.operand(sql, name).sql), sources);
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (columns.length === 1) return [{ column: columns[0], reason: error.message }];
    return (await Promise.all(columns.map((name) => unreadableAmong(events, [name], sources)))).flat();
  }
}

export async function rowPage(
  events: Events,
  columns: string[],
  offset: number,
  limit: number,
): Promise<RowPage> {
  const types = columns.map((name) => events.column(name).type);
  const selection = await selectionOf(events);
  const all = await selection.rows('all');
  const page = [...all.subarray(offset, offset + limit)];
  const spans = selection.spans.filter(({ start, end }) => page.some((row) => row >= start && row < end));
  const sources = spans.map(({ source }) => source);
  const unreadable = await unreadableAmong(events, columns, sources);
  const isReadable = (name: string): boolean => !unreadable.some(({ column }) => column === name);
  const queries = await events.queries(
    (sql) => [
      'entry',
      sql.objectIndex,
      ...columns.map((name) => (isReadable(name) ? events.operand(sql, name).sql : 'NULL')),
    ],
    sources,
  );

  const rows: RowPage['rows'] = [];
  for (const [index, span] of spans.entries()) {
    const own = page.filter((row) => row >= span.start && row < span.end);
    const entries = own.map((row) => entryOf(selection, row, span));
    // The range lets DuckDB skip the rest of the file.
    const wanted = `r0 BETWEEN ${entries[0]} AND ${entries.at(-1)} AND list_contains([${entries.join(', ')}], r0)`;
    const found = await events.rows<unknown[]>(`SELECT * FROM (${queries[index].query}) WHERE ${wanted}`);
    const byOrigin = new Map(found.map(([entry, object, ...values]) => [`${entry} ${object}`, values]));
    for (const [position, row] of own.entries()) {
      const [entry, object] = [entries[position], selection.objects?.indices[row] ?? 0];
      rows.push({
        sample: events.analysis.samples[span.source.sample].name,
        source: span.source.number,
        entry,
        object,
        group: groupAt(selection, row),
        test: selection.test[row] === 1,
        weight: selection.weights[row],
        cells: (byOrigin.get(`${entry} ${object}`) ?? []).map((value, column) =>
          toCell(value, types[column]),
        ),
      });
    }
  }
  return { total: all.length, unreadable, rows };
}
