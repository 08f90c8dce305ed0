import type { ColumnOverview } from '../contract/data/views.ts';
import { quoteName } from '../contract/expressions.ts';
import type { ColumnInfo } from '../contract/sources.ts';
import type { Definitions } from '../expressions/recipe.ts';
import { type NamedColumns, namedColumns, RecipeSql } from './recipe-sql.ts';
import type { StoredTable } from '../io/parquet/parts.ts';

/** What makes the columns. The samples' names tell where a column is absent. */
export type ColumnDefinitions = Definitions & { samples: readonly { name: string }[] };

export interface OpenSource {
  number: number;
  /** An index into the analysis's samples. */
  sample: number;
  table: StoredTable;
}

/** The columns of all the sources together, matched by name. */
export interface Schema {
  bySource: Map<number, NamedColumns>;
  stored: NamedColumns;
  /** The stored columns, then the formulas. `list` is whether an entry holds a list. */
  columns: Map<string, ColumnOverview>;
}

export const hasEntries = ({ table }: OpenSource): boolean => table.info.entries > 0;

export const isNumber = ({ type, list }: ColumnInfo): boolean => type !== 'text' && !list;

export const isInteger = ({ type }: Pick<ColumnInfo, 'type'>): boolean => type.includes('int');

export function widest(a: ColumnInfo, b: ColumnInfo): ColumnInfo {
  if (a.type === b.type && a.list === b.list) return a;
  const list = a.list || b.list;
  if (a.type === b.type) return { ...a, list };
  if (a.type === 'text' || b.type === 'text') return { ...a, list, type: 'text' };
  return { ...a, list, type: isInteger(a) && isInteger(b) ? 'int64' : 'float64' };
}

export function schemaOf(definitions: ColumnDefinitions, sources: readonly OpenSource[]): Schema {
  const bySource = new Map<number, NamedColumns>();
  const stored = new Map<string, ColumnInfo>();
  for (const { number, table } of sources) {
    const named = namedColumns(table.info.columns, definitions.renames);
    bySource.set(number, named);
    for (const [name, column] of named) stored.set(name, widest(stored.get(name) ?? column, column));
  }

  const columns = new Map<string, ColumnOverview>();
  const filled = sources.filter(hasEntries);
  for (const [name, column] of stored) {
    const lacking = filled.filter(({ number }) => !bySource.get(number)?.has(name));
    const absentFrom = [...new Set(lacking.map(({ sample }) => definitions.samples[sample].name))];
    columns.set(name, { ...column, name, stored: column.name, absentFrom });
  }
  const sql = new RecipeSql({ ...definitions, objects: null }, stored);
  for (const { name } of definitions.formulas) {
    const { type, list } = sql.entryExpression(quoteName(name));
    columns.set(name, { name, type, list, stored: null, absentFrom: [] });
  }
  return { bySource, stored, columns };
}

/** The objects that a list describes, going by its name: Jet for Jet_pt, and jet for pt_jet. */
export function collectionOf(name: string): string {
  const [, first = '', rest] = /^([^_.]+)[_.](.*)/.exec(name) ?? [];
  return /^(pt|eta|phi|e|m|mass|energy|p[xyz]|charge)$/i.test(first) ? rest : first;
}
