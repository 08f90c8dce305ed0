import { quoteName } from '../../contract/expressions.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { ColumnInfo } from '../../contract/sources.ts';
import { eventNumberSql } from '../../selection/identity.ts';
import { widest } from '../../store/schema.ts';
import { ColumnSource } from '../../store/column-source.ts';
import type { ColumnStore } from '../../store/queries.ts';
import { matchColumns } from '../../expressions/patterns.ts';
import { sqlType } from '../../expressions/sql.ts';
import type { Batch } from '../../io/batch.ts';
import { type NamedColumns, RecipeSql } from '../../store/recipe-sql.ts';
import type { StoredTable } from '../../io/parquet/parts.ts';
import { columnsFor } from './inputs.ts';

/** Handing over every element of a list would slow scoring by a third, so a long file's are sampled. */
const WATCHED_ENTRIES = 'entry < 10000 OR entry % 31 = 0';

/** Consecutive rows as a model takes them. */
export interface Inputs {
  rows: number;
  /** The features, then the watched columns that are not among them. Of a list, they are the elements. */
  features: Float32Array[];
  /** 0 where a row fails the preselection. Null without one. */
  passed: Uint8Array | null;
  eventIds: BigInt64Array | null;
}

/** A table on its way through a model's recipe. */
export class ScoringSource {
  /** The columns to look at for sentinels, each with its place in an input's `features`. */
  readonly watched: Map<string, number>;
  readonly #extras: string[];
  readonly #columns: NamedColumns;
  readonly #asStored: NamedColumns;

  constructor(
    readonly table: StoredTable,
    private readonly recipe: Recipe,
    renames: Recipe['renames'],
    watched: string[],
  ) {
    this.#columns = columnsFor(table, recipe, renames);
    this.#asStored = new Map(table.info.columns.map((column) => [column.name, column]));
    const numbers = watched.filter(
      (name) => !['text', 'bool'].includes(this.#columns.get(name)?.type ?? 'text'),
    );
    const features = new Set(recipe.features);
    this.#extras = numbers.filter((name) => !features.has(name));
    const places = new Map([...recipe.features, ...this.#extras].map((name, place) => [name, place]));
    this.watched = new Map(numbers.map((name) => [name, places.get(name) as number]));
  }

  /** A column is copied by its name in the file, or else by the name that the model knows. */
  copiedColumns(patterns: readonly string[]): ColumnInfo[] {
    const stored = [...this.#asStored.keys()];
    const known = [...this.#columns.keys(), ...this.recipe.formulas.map(({ name }) => name)];
    const names = patterns.flatMap((pattern) =>
      known.includes(pattern) ? [pattern] : matchColumns([pattern], stored),
    );
    const sql = this.#entrySql();
    return [...new Set(names)].map((name) => {
      const { type, list } = this.#copied(sql, name);
      return { name, type, list };
    });
  }

  /** Starts two streams: the model's rows, and the entries' copied columns, followed by any count of objects. */
  async open(
    store: ColumnStore,
    copied: ColumnInfo[],
  ): Promise<[AsyncIterable<Inputs>, AsyncIterable<Batch>]> {
    const { features, cuts, eventId, objects } = this.recipe;
    const rowSql = new RecipeSql(this.recipe, this.#columns);
    const rowValues = [
      ...this.#extras.map((name) => {
        const { sql, list } = rowSql.expression(`masked(${quoteName(name)})`);
        return list
          ? `CASE WHEN ${WATCHED_ENTRIES} THEN TRY_CAST(${sql} AS FLOAT[]) END`
          : `TRY_CAST(${sql} AS FLOAT)`;
      }),
      ...(cuts.length === 0 ? [] : [cuts.map((cut) => rowSql.cut(cut)).join(' AND ')]),
      ...(eventId === null ? [] : [eventNumberSql(rowSql, eventId)]),
    ];
    const floats = features.length + this.#extras.length;
    const entrySql = this.#entrySql();
    const entryValues = [
      ...copied.map((column) => {
        const own = this.#copied(entrySql, column.name);
        const isStored = this.#asStored.has(column.name) && sqlType(own) === sqlType(column);
        return isStored ? own.sql : `(${own.sql})::${sqlType(column)}`;
      }),
      ...(objects === null ? [] : [`coalesce(len(${entrySql.column(objects).sql}), 0)::INTEGER`]),
    ];
    const [rowStream, entries] = await ColumnSource.streams(store, this.table, [
      { sql: rowSql, features, values: rowValues },
      { sql: entrySql, features: [], values: entryValues },
    ]);

    async function* inputs(): AsyncGenerator<Inputs> {
      for await (const { rows, columns } of rowStream) {
        const values = columns.map((column) => column.values);
        yield {
          rows,
          features: values.slice(0, floats) as Float32Array[],
          passed: cuts.length > 0 ? (values[floats] as Uint8Array) : null,
          eventIds: eventId === null ? null : (values.at(-1) as BigInt64Array),
        };
      }
    }
    return [inputs(), entries];
  }

  #entrySql(): RecipeSql {
    return new RecipeSql({ ...this.recipe, objects: null }, this.#columns);
  }

  #copied(sql: RecipeSql, name: string): ReturnType<RecipeSql['column']> {
    const stored = this.#asStored.get(name);
    return stored ? sql.input(stored) : sql.column(name);
  }
}

/** The columns that the first source's names and patterns match, in types that hold every source's values. */
export function copiedColumns(sources: ScoringSource[], patterns: readonly string[]): ColumnInfo[] {
  const names = sources[0].copiedColumns(patterns).map(({ name }) => name);
  return sources
    .map((source) => source.copiedColumns(names))
    .reduce((all, own) => all.map((column, index) => widest(column, own[index])));
}
