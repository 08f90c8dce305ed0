import { quoteName } from '../../contract/expressions.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { ColumnInfo } from '../../contract/sources.ts';
import { NO_EVENT_ID } from '../../frames/frame.ts';
import { eventNumberSql, idSql } from '../../selection/identity.ts';
import { isInteger, underSuffix, widest } from '../../store/schema.ts';
import { ColumnSource, type Reading } from '../../store/column-source.ts';
import type { ColumnStore } from '../../store/queries.ts';
import { matchColumns } from '../../expressions/patterns.ts';
import { sqlType } from '../../expressions/sql.ts';
import type { Batch, BatchColumn } from '../../io/batch.ts';
import { type NamedColumns, throughAliases } from '../../store/named-columns.ts';
import { RecipeSql } from '../../store/recipe-sql.ts';
import type { SharedBatch } from '../../store/shared-batches.ts';
import type { StoredTable } from '../../io/parquet/parts.ts';
import { columnsFor, inputsOf } from './inputs.ts';

/** Handing over every element of a list would slow scoring by a third, so a long file's are sampled. */
const WATCHED_ENTRIES = 'entry < 10000 OR entry % 31 = 0';

/** Consecutive rows as a model takes them. */
export interface Inputs extends Pick<SharedBatch, 'rows' | 'release'> {
  /** The features, then the watched columns that are not among them. Of a list, they are the elements. */
  features: Float32Array[];
  /** 0 where a row fails the preselection. Null without one. */
  passed: Uint8Array | null;
  eventIds: BigInt64Array | null;
}

/** Hands out the entries' numbers of objects in whatever batches are asked for. */
class ObjectCounts {
  readonly #batches: AsyncIterator<Batch>;
  #ready: ArrayLike<number> = [];
  #used = 0;

  constructor(batches: AsyncIterable<Batch>) {
    this.#batches = batches[Symbol.asyncIterator]();
  }

  async offsets(entries: number): Promise<Uint32Array> {
    const offsets = new Uint32Array(entries + 1);
    for (let entry = 0; entry < entries; entry++) {
      while (this.#used === this.#ready.length)
        [this.#ready, this.#used] = [(await this.#batches.next()).value.columns[0].values, 0];
      offsets[entry + 1] = offsets[entry] + this.#ready[this.#used++];
    }
    return offsets;
  }

  async close(): Promise<void> {
    await this.#batches.return?.();
  }
}

/** An integer is read as it is stored, which spares a file of plain numbers its way through DuckDB. */
function idValue(sql: Pick<RecipeSql, 'column'>, name: string, otherwise: typeof idSql): string {
  const column = sql.column(name);
  return isInteger(column) && !column.list ? column.sql : otherwise(sql, name);
}

export function idsOf({ values, valid }: BatchColumn): BigInt64Array {
  const ids =
    values instanceof Int32Array
      ? BigInt64Array.from(values, BigInt)
      : new BigInt64Array(values as BigInt64Array);
  valid?.forEach((isValid, row) => isValid || (ids[row] = NO_EVENT_ID));
  return ids;
}

/** What one source gives of a table. `objects` is for a model whose rows are those. */
interface RowStreams {
  inputs: AsyncIterable<Inputs>;
  objects: ObjectCounts | null;
}

/** A table on its way through a model's recipe. */
export class ScoringSource {
  /** The columns to look at for sentinels, each with its place in an input's `features`. */
  readonly watched: Map<string, number>;
  /** Whether the suffix changes any of the model's inputs. */
  readonly isShifted: boolean;
  readonly #extras: string[];
  readonly #columns: NamedColumns;
  readonly #asStored: NamedColumns;

  constructor(
    readonly table: StoredTable,
    private readonly recipe: Recipe,
    renames: Recipe['renames'],
    watched: string[],
    suffix: string | null = null,
  ) {
    const nominal = columnsFor(table, recipe, renames);
    // The event keeps its ID, and so its fold.
    this.#columns =
      suffix === null ? nominal : underSuffix(nominal, table.info.columns, suffix, recipe.eventId);
    this.isShifted =
      suffix !== null &&
      throughAliases(nominal, inputsOf(recipe)).some((name) => this.#columns.get(name) !== nominal.get(name));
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
    if (patterns.length === 0) return [];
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

  /**
   * Starts streams that read one table side by side. The entries have the first source's copied columns, and then the
   * stored columns `ids`, for `idsOf`.
   */
  static async open(
    store: ColumnStore,
    sources: ScoringSource[],
    copied: ColumnInfo[] = [],
    ids: string[] = [],
  ): Promise<{ entries: AsyncIterable<Batch>; rows: RowStreams[] }> {
    const [entries, ...streams] = await ColumnSource.streams(store, sources[0].table, [
      sources[0].#entryReading(copied, ids),
      ...sources.flatMap((source) => [source.#rowReading(), ...source.#countReading()]),
    ]);
    const next = (): AsyncIterable<SharedBatch> => streams.shift() as AsyncIterable<SharedBatch>;
    const rows = sources.map((source) => ({
      inputs: source.#inputs(next()),
      objects: source.recipe.objects === null ? null : new ObjectCounts(next()),
    }));
    return { entries, rows };
  }

  #entryReading(copied: ColumnInfo[], ids: string[]): Reading {
    const sql = this.#entrySql();
    const values = copied.map((column) => {
      const own = this.#copied(sql, column.name);
      const isStored = this.#asStored.has(column.name) && sqlType(own) === sqlType(column);
      return isStored ? own.sql : `(${own.sql})::${sqlType(column)}`;
    });
    // The IDs go by their names in the file, which the recipe may have given to other columns.
    const idValues = ids.map((name) => {
      const own = this.#copied(sql, name);
      return idValue({ column: () => own }, name, own.type === 'text' ? idSql : eventNumberSql);
    });
    return { sql, features: [], values: [...values, ...idValues] };
  }

  #rowReading(): Reading {
    const { features, cuts, eventId } = this.recipe;
    const sql = new RecipeSql(this.recipe, this.#columns);
    const values = [
      ...this.#extras.map((name) => {
        const masked = sql.expression(`masked(${quoteName(name)})`);
        return masked.list
          ? `CASE WHEN ${WATCHED_ENTRIES} THEN TRY_CAST(${masked.sql} AS FLOAT[]) END`
          : `TRY_CAST(${masked.sql} AS FLOAT)`;
      }),
      ...(cuts.length === 0 ? [] : [cuts.map((cut) => sql.cut(cut)).join(' AND ')]),
      ...(eventId === null ? [] : [idValue(sql, eventId, eventNumberSql)]),
    ];
    return { sql, features, values };
  }

  #countReading(): Reading[] {
    const { objects } = this.recipe;
    if (objects === null) return [];
    const sql = this.#entrySql();
    return [{ sql, features: [], values: [`coalesce(len(${sql.column(objects).sql}), 0)::INTEGER`] }];
  }

  async *#inputs(stream: AsyncIterable<SharedBatch>): AsyncGenerator<Inputs> {
    const { features, cuts, eventId } = this.recipe;
    const floats = features.length + this.#extras.length;
    for await (const { rows, columns, release } of stream) {
      const values = columns.map((column) => column.values);
      yield {
        rows,
        release,
        features: values.slice(0, floats) as Float32Array[],
        passed: cuts.length > 0 ? (values[floats] as Uint8Array) : null,
        eventIds: eventId === null ? null : idsOf(columns[columns.length - 1]),
      };
    }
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
