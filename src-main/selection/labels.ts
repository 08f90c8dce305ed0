import type { Analysis, Sample } from '../contract/analysis.ts';
import type { ByGroup, Group, LabelValues } from '../contract/data/views.ts';
import { InputError } from '../contract/errors.ts';
import { quoteName } from '../contract/expressions.ts';
import type { Operand } from '../expressions/compile.ts';
import { quoteText } from '../expressions/sql.ts';
import { numberLiteral, type RecipeSql } from '../store/recipe-sql.ts';
import type { Events } from './events.ts';
import type { Origins } from './identity.ts';

/** A row's group is an index into this list, or else `DROPPED`. */
export const GROUPS: readonly Group[] = ['background', 'signal', 'unlabelled'];
export const [BACKGROUND, SIGNAL, UNLABELLED, DROPPED] = [0, 1, 2, 3];

const GROUP_OF_ROLE: Record<Sample['role'], number> = {
  background: BACKGROUND,
  signal: SIGNAL,
  data: UNLABELLED,
  labelled: DROPPED,
};
const MAX_LISTED_VALUES = 1000;

export function byGroup<T>(valueOf: (group: number) => T): ByGroup<T> {
  return { signal: valueOf(SIGNAL), background: valueOf(BACKGROUND), unlabelled: valueOf(UNLABELLED) };
}

/** The groups that a sample's rows may be in. */
export function groupsOfRole(role: Sample['role']): number[] {
  return role === 'labelled' ? [SIGNAL, BACKGROUND] : [GROUP_OF_ROLE[role]];
}

/** The number that a label's value stands for, or NaN. */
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

function isAmong({ sql, type }: Operand, values: string[]): string {
  const numbers = values.map(labelNumber).filter(Number.isFinite);
  const literals =
    type === 'text' ? values.map(quoteText) : numbers.map((value) => numberLiteral(value, type));
  return `${type === 'text' ? `trim(${sql})` : `${sql}::DOUBLE`} IN (${literals.join(', ') || 'NULL'})`;
}

function groupSql(recipe: RecipeSql, { column, signal, background }: NonNullable<Analysis['label']>): string {
  const label = labelOperand(recipe, column);
  return `CASE WHEN ${isAmong(label, signal)} THEN ${SIGNAL} WHEN ${isAmong(label, background)} THEN ${BACKGROUND} ELSE ${DROPPED} END`;
}

export async function groupsOf(events: Events, { count, spans }: Origins): Promise<Uint8Array> {
  const { label } = events.analysis;
  const roles = events.analysis.samples.map(({ role }) => role);
  if (label && roles.includes('labelled')) {
    return events.array({
      type: 'UTINYINT',
      key: [label, roles],
      expressions: [quoteName(label.column)],
      sql: (recipe, { sample }) =>
        roles[sample] === 'labelled' ? groupSql(recipe, label) : String(GROUP_OF_ROLE[roles[sample]]),
    });
  }
  const groups = new Uint8Array(count);
  for (const { source, start, end } of spans) groups.fill(GROUP_OF_ROLE[roles[source.sample]], start, end);
  return groups;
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
