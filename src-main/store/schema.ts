import type { Sample } from '../contract/analysis.ts';
import type { ColumnOverview } from '../contract/data/views.ts';
import { quoteName } from '../contract/expressions.ts';
import type { ColumnInfo } from '../contract/sources.ts';
import { variedColumn } from '../contract/variations.ts';
import type { Definitions } from '../expressions/recipe.ts';
import { ColumnMap, copyOf, type NamedColumns, namedColumns } from './named-columns.ts';
import { RecipeSql } from './recipe-sql.ts';
import type { StoredTable } from '../io/parquet/parts.ts';

export interface SampleColumns extends Pick<Sample, 'name' | 'constants'> {
  /** Under a variation, a column that has a copy with this suffix is read from that copy. */
  suffix?: string;
}

/** What makes the columns. The samples' names tell where a column is absent. */
export type ColumnDefinitions = Definitions & { samples: readonly SampleColumns[] };

export interface OpenSource {
  number: number;
  /** The number of the source whose events it repeats. */
  twinOf?: number;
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

/** Each column that has a copy with the suffix among the file's is read from that copy, but for the one `spared`. */
export function underSuffix(
  named: NamedColumns,
  stored: readonly ColumnInfo[],
  suffix: string,
  spared: string | null = null,
): NamedColumns {
  const inFile = new Map(stored.map((column) => [column.name, column]));
  const shifted = copyOf(named);
  for (const [name, column] of named) {
    const copy = variedColumn(column.name, suffix, (other) => inFile.has(other));
    if (copy !== null && name !== spared) shifted.set(name, inFile.get(copy) as ColumnInfo);
  }
  return shifted;
}

function sourceColumns({ renames, samples }: ColumnDefinitions, { sample, table }: OpenSource): NamedColumns {
  const { constants = [], suffix } = samples[sample];
  const own = namedColumns(table.info.columns, renames, table.joined?.unlisted);
  if (constants.length === 0 && suffix === undefined) return own;
  const named = copyOf(suffix === undefined ? own : underSuffix(own, table.info.columns, suffix));
  for (const { name, value } of constants)
    named.set(name, {
      name,
      type: typeof value === 'string' ? 'text' : 'float64',
      list: false,
      constant: value,
    });
  return named;
}

export function schemaOf(definitions: ColumnDefinitions, sources: readonly OpenSource[]): Schema {
  const bySource = new Map<number, NamedColumns>();
  const listed = new Map<string, ColumnInfo>();
  const constants = new Set<string>();
  for (const source of sources) {
    const named = sourceColumns(definitions, source);
    bySource.set(source.number, named);
    for (const [name, own] of named) {
      if (own.constant !== undefined) constants.add(name);
      const column = own.constant === undefined ? own : { name, type: own.type, list: false };
      listed.set(name, widest(listed.get(name) ?? column, column));
    }
  }
  const stored = new ColumnMap(listed, (name) => {
    const found = [...bySource.values()].flatMap((named) => named.get(name) ?? []);
    return found.length > 0 ? found.reduce(widest) : undefined;
  });

  const filled = sources.filter(hasEntries);
  function overviewOf(name: string, column: ColumnInfo): ColumnOverview {
    const lacking = filled.filter(({ number }) => !bySource.get(number)?.has(name));
    const absentFrom = [...new Set(lacking.map(({ sample }) => definitions.samples[sample].name))];
    const origin = constants.has(name) ? { stored: null, isConstant: true } : { stored: column.name };
    return { ...column, name, ...origin, absentFrom };
  }
  const columns = new ColumnMap<ColumnOverview>([], (name) => {
    const column = stored.get(name);
    return column && overviewOf(name, column);
  });
  for (const [name, column] of listed) columns.set(name, overviewOf(name, column));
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
