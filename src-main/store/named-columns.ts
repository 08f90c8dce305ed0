import { quoteName } from '../contract/expressions.ts';
import type { Recipe } from '../contract/recipe.ts';
import type { ColumnInfo } from '../contract/sources.ts';
import { columnsOf, renameColumns } from '../expressions/names.ts';
import { methodExpression } from '../expressions/vectors.ts';
import { getOrInsert } from '../numerics/memo.ts';

/** A table's columns by their names after renaming. Each `name` inside is the one in the file. */
export type NamedColumns = ReadonlyMap<string, ColumnInfo & { constant?: number | string }>;

/**
 * Columns by name. Some are found when they are asked for, but never listed, and so never become features unasked: a
 * vector's methods, such as `p4.Pt()`, and a friend's columns under its name, such as `scores.event`.
 */
export class ColumnMap<Column> extends Map<string, Column> {
  constructor(
    listed: Iterable<readonly [string, Column]>,
    private readonly unlisted: (name: string) => Column | undefined,
  ) {
    super(listed);
  }

  override get(name: string): Column | undefined {
    return super.get(name) ?? this.unlisted(name);
  }

  override has(name: string): boolean {
    return this.get(name) !== undefined;
  }
}

export const copyOf = (named: NamedColumns): ColumnMap<NonNullable<ReturnType<NamedColumns['get']>>> =>
  new ColumnMap(named, (name) => named.get(name));

/** A method of a vector, or the number of vectors in a list that ROOT cannot split. */
function vectorColumns(named: ReadonlyMap<string, ColumnInfo>): (name: string) => ColumnInfo | undefined {
  let paths: Map<string, string> | undefined;
  return (name) => {
    if (!name.endsWith('()')) {
      const member = [`${name}.fE`, `${name}.fX`].find((own) => named.get(own)?.list);
      return member
        ? { name, type: 'int64', list: false, alias: `Length$(${quoteName(member)})` }
        : undefined;
    }
    paths ??= new Map([...named].map(([key, column]) => [column.path ?? column.name, key]));
    const alias = methodExpression(name, (path) => paths?.get(path) ?? (named.has(path) ? path : undefined));
    if (alias === undefined) return undefined;
    return { name, type: 'float64', list: columnsOf(alias).some((member) => named.get(member)?.list), alias };
  };
}

/** A renamed column hides one that already had the name. */
export function namedColumns(
  columns: readonly ColumnInfo[],
  renames: Recipe['renames'],
  unlisted: readonly ColumnInfo[] = [],
): NamedColumns {
  const newNames = new Map(renames.map(({ from, to }) => [from, to]));
  const named = new Map<string, ColumnInfo>();
  for (const column of columns) {
    const name = newNames.get(column.name);
    const own = column.alias ? { ...column, alias: renameColumns(column.alias, newNames) } : column;
    if (name !== undefined || !named.has(column.name)) named.set(name ?? column.name, own);
  }
  const qualified = new Map(unlisted.map((column) => [column.name, column]));
  const ofVector = vectorColumns(qualified.size > 0 ? new Map([...qualified, ...named]) : named);
  return new ColumnMap(named, (name) => {
    const column = qualified.get(name) ?? ofVector(name);
    return column && getOrInsert(qualified, name, () => column);
  });
}

/** The names, and those of the columns that the aliases among them read. */
export function throughAliases(columns: NamedColumns, names: Iterable<string>): string[] {
  const found = new Set(names);
  for (const name of found) {
    const alias = columns.get(name)?.alias;
    if (alias !== undefined) for (const column of columnsOf(alias)) found.add(column);
  }
  return [...found];
}
