import type { Analysis, Sample } from '../contract/analysis.ts';
import type { ByGroup, Group, LabelValues } from '../contract/data/views.ts';
import { InputError } from '../contract/errors.ts';
import { quoteName } from '../contract/expressions.ts';
import { targetColumn } from '../contract/target.ts';
import type { Operand } from '../expressions/compile.ts';
import { quoteText } from '../expressions/sql.ts';
import { type RowClasses, type RowKind, rowKinds, Status } from '../kernels/events.ts';
import { inSlices } from '../numerics/slices.ts';
import { numberLiteral, type RecipeSql } from '../store/recipe-sql.ts';
import type { Events } from './events.ts';
import type { Origins, Span } from './identity.ts';

/** A row's label is an index into this list. */
export const CLASSES = ['background', 'signal'] as const;
export const [BACKGROUND, SIGNAL] = CLASSES.keys();

/** SQL gives this in place of a label where a row's value is of no class. */
const NO_CLASS = 255;
const MAX_LISTED_VALUES = 1000;

/** Views show each class, and the unlabelled rows, as a group. Dropped rows are in none. */
export function groupOf({ status, label }: RowKind): Group | null {
  if (status === Status.labelled) return CLASSES[label];
  return status === Status.unlabelled ? 'unlabelled' : null;
}

/** The row must not be a dropped one. */
export function groupAt({ statuses, labels }: RowClasses, row: number): Group {
  return statuses[row] === Status.labelled ? CLASSES[labels[row]] : 'unlabelled';
}

/** Gives the place of a group's sums among those that a kernel returns. */
export function placeOf(group: Group, { classCount }: RowClasses): number {
  return rowKinds(classCount).findIndex((kind) => groupOf(kind) === group);
}

export function byGroup<T>(valueOf: (group: Group) => T): ByGroup<T> {
  return { signal: valueOf('signal'), background: valueOf('background'), unlabelled: valueOf('unlabelled') };
}

/** Lists the groups that a sample's rows may be in. */
export function groupsOfRole(role: Sample['role']): Group[] {
  return role === 'labelled' ? ['signal', 'background'] : [role === 'data' ? 'unlabelled' : role];
}

/** Gives the number that a label's value stands for, or NaN. */
export function labelNumber(value: string): number {
  const truth = ['false', 'true'].indexOf(value.toLowerCase());
  return truth >= 0 ? truth : value.trim() === '' ? NaN : Number(value);
}

export function labelOperand(recipe: RecipeSql, column: string): Operand {
  const operand = recipe.column(column);
  if (operand.list)
    throw new InputError(`The column "${column}" holds a list, so it cannot be an event's label.`);
  return operand;
}

export function isAmong({ sql, type }: Operand, values: string[]): string {
  const numbers = values.map(labelNumber).filter(Number.isFinite);
  const literals =
    type === 'text' ? values.map(quoteText) : numbers.map((value) => numberLiteral(value, type));
  return `${type === 'text' ? `trim(${sql})` : `${sql}::DOUBLE`} IN (${literals.join(', ') || 'NULL'})`;
}

function labelSql(recipe: RecipeSql, { column, signal, background }: NonNullable<Analysis['label']>): string {
  const label = labelOperand(recipe, column);
  return `CASE WHEN ${isAmong(label, signal)} THEN ${SIGNAL} WHEN ${isAmong(label, background)} THEN ${BACKGROUND} ELSE ${NO_CLASS} END`;
}

async function dropUnclassed({ labels, statuses }: RowClasses, { start, end }: Span): Promise<void> {
  // Most tables drop no row, and one quick search spares the walk over theirs.
  if (!Buffer.from(labels.buffer, labels.byteOffset + start, end - start).includes(NO_CLASS)) return;
  await inSlices(start, end, (from, to) => {
    for (let row = from; row < to; row++) {
      if (labels[row] !== NO_CLASS) continue;
      labels[row] = 0;
      statuses[row] = Status.dropped;
    }
  });
}

/** Views and tallies take the events of a regression for signal. Those without a finite target are dropped. */
async function regressionClasses(
  events: Events,
  column: string,
  { count, spans }: Origins,
): Promise<RowClasses> {
  const classes = {
    classCount: CLASSES.length,
    labels: new Uint8Array(count),
    statuses: new Uint8Array(count),
  };
  const values = await events.feature(column);
  for (const { source, start, end } of spans) {
    if (events.analysis.samples[source.sample].role === 'data')
      classes.statuses.fill(Status.unlabelled, start, end);
    else
      await inSlices(start, end, (from, to) => {
        for (let row = from; row < to; row++) {
          if (Number.isFinite(values[row])) classes.labels[row] = SIGNAL;
          else classes.statuses[row] = Status.dropped;
        }
      });
  }
  return classes;
}

/** A row's class and status come from its sample's role, or from the label column. */
export async function classesOf(events: Events, origins: Origins): Promise<RowClasses> {
  const column = targetColumn(events.analysis);
  if (column !== null) return regressionClasses(events, column, origins);
  const { count, spans } = origins;
  const { label } = events.analysis;
  const roles = events.analysis.samples.map(({ role }) => role);
  const labels =
    label && roles.includes('labelled')
      ? await events.array({
          type: 'UTINYINT',
          key: ['class', label, roles],
          expressions: [quoteName(label.column)],
          sql: (recipe, { sample }) => (roles[sample] === 'labelled' ? labelSql(recipe, label) : '0'),
        })
      : new Uint8Array(count);
  const classes = { classCount: CLASSES.length, labels, statuses: new Uint8Array(count) };
  for (const span of spans) {
    const role = roles[span.source.sample];
    if (role === 'data') classes.statuses.fill(Status.unlabelled, span.start, span.end);
    else if (role !== 'labelled') labels.fill(CLASSES.indexOf(role), span.start, span.end);
    else if (label) await dropUnclassed(classes, span);
    else classes.statuses.fill(Status.dropped, span.start, span.end);
  }
  return classes;
}

/** Counts a column's distinct values, spelled alike whatever its type: 1.0 is "1". */
export async function labelValues(
  events: Events,
  column: string,
  sources = events.sources,
): Promise<LabelValues> {
  events.column(column);
  const counts = new Map<string, number>();
  const queries = await events.queries((recipe) => {
    const { sql, type } = labelOperand(recipe, column);
    return [type === 'text' ? `nullif(trim(${sql}), '')` : sql];
  }, sources);
  const grouped = queries.map(
    ({ query }) =>
      `SELECT r0::VARCHAR, typeof(r0), count(*) FROM (${query}) WHERE r0 IS NOT NULL GROUP BY r0 ` +
      `ORDER BY 3 DESC, r0 LIMIT ${MAX_LISTED_VALUES + 1}`,
  );
  for (const [text, type, count] of (await events.rowsOfEach<[string, string, bigint]>(grouped)).flat()) {
    const value = type === 'FLOAT' || type === 'DOUBLE' ? String(Number(text)) : text;
    counts.set(value, (counts.get(value) ?? 0) + Number(count));
  }
  const values = [...counts].map(([value, rows]) => ({ value, rows })).sort((a, b) => b.rows - a.rows);
  return { values: values.slice(0, MAX_LISTED_VALUES), truncated: values.length > MAX_LISTED_VALUES };
}
