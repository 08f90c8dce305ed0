import { Readable } from 'node:stream';
import { type Analysis, sourcesOf } from '../contract/analysis.ts';
import type { ColumnOverview } from '../contract/data/views.ts';
import { InputError } from '../contract/errors.ts';
import type { Report } from '../contract/progress.ts';
import { quoteName } from '../contract/expressions.ts';
import type { Operand } from '../expressions/compile.ts';
import type { Chunk } from '../io/duckdb/database.ts';
import { columnsBehind } from '../expressions/recipe.ts';
import { unknownColumn } from '../expressions/patterns.ts';
import { RecipeSql } from '../store/recipe-sql.ts';
import type { Origin, StoredTable } from '../io/parquet/parts.ts';
import { digest } from './cache.ts';
import { batches, mapAtOnce } from '../numerics/slices.ts';
import { collectionOf, type OpenSource, type Schema, schemaOf } from './schema.ts';
import type { EventStore } from './store.ts';

const SMALL_ENTRIES = 10_000;
const QUERIES_AT_ONCE = 8;

export interface Work {
  signal?: AbortSignal;
  report?: Report;
}

/** Gives the SQL of the values to select from one source. */
export type Selector = (sql: RecipeSql, source: OpenSource) => string[];

/** The events of one analysis. Its rows run through the sources in order, before any cut. */
export class Events {
  readonly store: EventStore;
  readonly analysis: Analysis;
  readonly work: Work;
  /** In the order of their numbers. */
  readonly sources: OpenSource[];
  /** Changes with the files' contents. */
  readonly sourcesKey: string;
  readonly #identify: (table: StoredTable) => Origin;
  #schema: Schema | undefined;

  /** The analysis's sources must be open. `identify` gives what stands for a table in `sourcesKey`. */
  constructor(
    store: EventStore,
    analysis: Analysis,
    work: Work = {},
    identify = (table: StoredTable): Origin => table,
  ) {
    this.store = store;
    this.analysis = analysis;
    this.work = work;
    this.#identify = identify;
    this.sources = analysis.samples
      .flatMap(({ sources }, sample) =>
        sources.map((source) => ({ number: source.number, sample, table: store.catalogue.table(source) })),
      )
      .sort((a, b) => a.number - b.number);
    this.sourcesKey = digest(
      this.sources.map(({ number, sample, table }) => {
        const { location, fingerprint } = identify(table);
        return [number, sample, location.path, location.tree, fingerprint.bytes, fingerprint.modified];
      }),
    );
  }

  static async open(store: EventStore, analysis: Analysis, work: Work = {}): Promise<Events> {
    await store.catalogue.open(sourcesOf(analysis), work.signal);
    return new Events(store, analysis, work);
  }

  edited(edit: Partial<Analysis>): Events {
    return new Events(this.store, { ...this.analysis, ...edit }, this.work, this.#identify);
  }

  get schema(): Schema {
    if (this.#schema) return this.#schema;
    const { store, analysis } = this;
    const key = digest([
      this.sourcesKey,
      analysis.renames,
      analysis.formulas,
      analysis.samples.map(({ name }) => name),
    ]);
    if (store.lastSchema?.key !== key) store.lastSchema = { key, schema: schemaOf(analysis, this.sources) };
    return (this.#schema = store.lastSchema.schema);
  }

  /** As a row sees them: where the rows are objects, a list of those objects gives its element. */
  get columns(): ColumnOverview[] {
    return [...this.schema.columns.keys()].map((name) => this.column(name));
  }

  column(name: string): ColumnOverview {
    const column = this.schema.columns.get(name);
    if (column) return column.list && this.#describesRows(name) ? { ...column, list: false } : column;
    const unreadable = this.sources
      .flatMap(({ table }) => table.info.unreadable)
      .find((branch) => branch.name === name);
    if (unreadable) throw new InputError(`The column "${name}" cannot be read: ${unreadable.reason}`);
    throw unknownColumn(name, [...this.schema.columns.keys()]);
  }

  /** For one source, or to check an expression against all of them together. */
  sql(source?: OpenSource): RecipeSql {
    const { bySource, stored } = this.schema;
    return new RecipeSql(this.analysis, (source && bySource.get(source.number)) ?? stored, stored);
  }

  /** One query for each source that has entries. The columns that they read are decoded first, if need be. */
  async queries(select: Selector, sources = this.sources): Promise<{ source: OpenSource; query: string }[]> {
    const { catalogue } = this.store;
    const plans = sources
      .filter(({ table }) => table.info.entries > 0)
      .map((source) => {
        const sql = this.sql(source);
        const values = select(sql, source);
        return {
          source,
          sql,
          values,
          location: source.table.location,
          columns: sql.inputs.map(({ name }) => name),
        };
      });
    await catalogue.store(plans, this.work.signal);
    return plans.map(({ source, sql, values, location, columns }) => ({
      source,
      query: sql.select(values, catalogue.relation(location, columns)),
    }));
  }

  /** A column's value in a row: a whole list, or one element where the rows are its objects. */
  operand(sql: RecipeSql, name: string): Operand {
    return sql.column(name, this.column(name).list);
  }

  /** The queries' rows in order. Planning a query takes longer than reading a small file, so those run several at a time. */
  async *chunks(select: Selector, fitInMemory = false): AsyncGenerator<Chunk & { source: OpenSource }> {
    const queries = await this.queries(select);
    const database = await this.store.database();
    const { signal } = this.work;
    const collect = (query: string): Promise<Chunk[]> =>
      Readable.from(database.chunks(query, signal, true)).toArray();
    for (const some of batches(queries, QUERIES_AT_ONCE)) {
      const small = await Promise.all(
        some.map(({ source, query }) => (source.table.info.entries <= SMALL_ENTRIES ? collect(query) : null)),
      );
      for (const [index, { source, query }] of some.entries()) {
        for await (const chunk of small[index] ?? database.chunks(query, signal, fitInMemory))
          yield { ...chunk, source };
      }
    }
  }

  async rows<Row>(query: string): Promise<Row[]> {
    return (await this.store.database()).rows<Row>(query, this.work.signal);
  }

  /** A small result for each query. */
  rowsOfEach<Row>(queries: readonly string[]): Promise<Row[][]> {
    return mapAtOnce(queries, QUERIES_AT_ONCE, (query) => this.rows<Row>(query));
  }

  #describesRows(list: string): boolean {
    const { objects } = this.analysis;
    if (objects === null) return false;
    const collections = (name: string): string[] =>
      [...columnsBehind(this.analysis, [quoteName(name)])]
        .filter((input) => this.schema.stored.get(input)?.list)
        .map(collectionOf);
    return (
      list === objects || collections(list).some((collection) => collections(objects).includes(collection))
    );
  }
}
