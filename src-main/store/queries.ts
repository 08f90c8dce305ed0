import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { ColumnOverview } from '../contract/data/views.ts';
import { InputError } from '../contract/errors.ts';
import { quoteName } from '../contract/expressions.ts';
import type { Report } from '../contract/progress.ts';
import type { Operand } from '../expressions/compile.ts';
import { unknownColumn } from '../expressions/patterns.ts';
import { columnsBehind } from '../expressions/recipe.ts';
import type { Batch } from '../io/batch.ts';
import type { Database } from '../io/duckdb/database.ts';
import type { Origin, StoredTable } from '../io/parquet/parts.ts';
import { batches, mapAtOnce } from '../numerics/slices.ts';
import { digest, FileCache } from './cache.ts';
import { Catalogue, type ColumnRequest, type Decoder } from './catalogue.ts';
import { requireAligned } from './friend-order.ts';
import { RecipeSql } from './recipe-sql.ts';
import {
  collectionOf,
  type ColumnDefinitions,
  hasEntries,
  type OpenSource,
  type Schema,
  schemaOf,
} from './schema.ts';

const SMALL_ENTRIES = 10_000;
const MAX_QUERIES_AT_ONCE = 8;
/** A query's memory grows with its text, to hundreds of megabytes where a cut lists the good runs of a year. */
const MAX_CHARACTERS_AT_ONCE = 2 ** 19;

const countAtOnce = ([first = '']: readonly string[]): number =>
  Math.min(MAX_QUERIES_AT_ONCE, Math.ceil(MAX_CHARACTERS_AT_ONCE / first.length));

export interface Work {
  signal?: AbortSignal;
  report?: Report;
}

/** Gives the SQL of the values to select from one source. */
export type Selector = (sql: RecipeSql, source: OpenSource) => string[];

/** What outlives an edit of the definitions: the opened files, the computed columns and the database. */
export class ColumnStore {
  readonly catalogue: Catalogue;
  readonly cache: FileCache;
  /** By the name of a cached file of unpacked columns, their pages in it. Null where they were left to DuckDB. */
  readonly unpacked = new Map<string, number[][] | null>();
  lastSchema?: { key: string; schema: Schema };
  readonly #open: () => Promise<Database>;
  #database: Promise<Database> | undefined;

  constructor(folder: string, decoder: Decoder, threads?: number) {
    this.catalogue = new Catalogue(join(folder, 'sources'), decoder);
    this.cache = new FileCache(join(folder, 'columns'));
    this.#open = async () =>
      (await import('../io/duckdb/database.ts')).Database.open(join(folder, 'spill'), threads);
  }

  database(): Promise<Database> {
    return (this.#database ??= this.#open());
  }

  /** Makes the columns ready to be read, and refuses those of a friend that does not go with its table. */
  async prepare(requests: readonly ColumnRequest[], signal?: AbortSignal): Promise<void> {
    await this.catalogue.store(requests, signal);
    for (const { location, columns } of requests)
      await requireAligned(this, this.catalogue.table(location), columns, signal);
  }

  /** Starts the database while a child reads the files. A failure is left for its first user to report. */
  warm(): void {
    this.database().catch(() => undefined);
  }

  async close(): Promise<void> {
    (await this.#database)?.close();
  }
}

/** The SQL side of a `ColumnSource`. Its rows run through the sources in order, before any cut. */
export class Queries {
  /** It changes with the files' contents. */
  readonly sourcesKey: string;
  #schema: Schema | undefined;

  /** `identify` gives what stands for a table in `sourcesKey`. */
  constructor(
    readonly store: ColumnStore,
    readonly definitions: ColumnDefinitions,
    readonly sources: OpenSource[],
    readonly work: Work = {},
    identify = (table: StoredTable): Origin => table,
  ) {
    this.sourcesKey = digest(
      this.sources.map(({ number, sample, table }) => {
        const { location, fingerprint } = identify(table);
        const place = [number, sample, location.path, location.tree, fingerprint.bytes, fingerprint.modified];
        const friends = table.joined?.friends.map(identify).map((it) => [it.location, it.fingerprint]) ?? [];
        return [...place.concat(definitions.samples[sample].suffix ?? []), ...friends];
      }),
    );
  }

  get schema(): Schema {
    if (this.#schema) return this.#schema;
    const { store, definitions } = this;
    const key = digest([
      this.sourcesKey,
      definitions.renames,
      definitions.formulas,
      definitions.samples.map(({ name, constants }) => [name, constants]),
    ]);
    if (store.lastSchema?.key !== key)
      store.lastSchema = { key, schema: schemaOf(definitions, this.sources) };
    return (this.#schema = store.lastSchema.schema);
  }

  /** What a key must hold of the samples' constants, for values made from these expressions. Nothing if they read none. */
  constantsFor(expressions: readonly string[]): unknown[] {
    const { samples } = this.definitions;
    if (!samples.some(({ constants }) => constants?.length)) return [];
    const used = columnsBehind(this.definitions, expressions);
    return samples.flatMap(({ constants = [] }, sample) =>
      constants.filter(({ name }) => used.has(name)).map(({ name, value }) => [sample, name, value]),
    );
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
    return new RecipeSql(this.definitions, (source && bySource.get(source.number)) ?? stored, stored);
  }

  /** One query for each source that has entries. The columns that they read are decoded first, if need be. */
  async queries(select: Selector, sources = this.sources): Promise<{ source: OpenSource; query: string }[]> {
    const { catalogue } = this.store;
    const plans = sources.filter(hasEntries).map((source) => {
      const sql = this.sql(source);
      const values = select(sql, source);
      const columns = sql.inputs.map(({ name }) => name);
      return { source, sql, values, location: source.table.location, columns };
    });
    await this.store.prepare(plans, this.work.signal);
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
  async *chunks(select: Selector, fitInMemory = false): AsyncGenerator<Batch & { source: OpenSource }> {
    const queries = await this.queries(select);
    const database = await this.store.database();
    const { signal } = this.work;
    const collect = (query: string): Promise<Batch[]> =>
      Readable.from(database.chunks(query, signal, true)).toArray();
    for (const some of batches(queries, countAtOnce(queries.map(({ query }) => query)))) {
      const small = await Promise.all(
        some.map(({ source, query }) => (source.table.info.entries <= SMALL_ENTRIES ? collect(query) : null)),
      );
      for (const [index, { source, query }] of some.entries()) {
        for await (const chunk of small[index] ?? database.chunks(query, signal, fitInMemory))
          yield { ...chunk, source };
      }
    }
  }

  /** The number of rows that each source gives. */
  async rowCounts(): Promise<number[]> {
    const counts = new Map(this.sources.map((source) => [source, source.table.info.entries]));
    const queries = this.definitions.objects === null ? [] : await this.queries(() => ['entry']);
    const totals = await this.rowsOfEach<[bigint]>(
      queries.map(({ query }) => `SELECT count(*) FROM (${query})`),
    );
    queries.forEach(({ source }, index) => counts.set(source, Number(totals[index][0][0])));
    return [...counts.values()];
  }

  async rows<Row>(query: string): Promise<Row[]> {
    return (await this.store.database()).rows<Row>(query, this.work.signal);
  }

  /** A small result for each query. */
  rowsOfEach<Row>(queries: readonly string[]): Promise<Row[][]> {
    return mapAtOnce(queries, countAtOnce(queries), (query) => this.rows<Row>(query));
  }

  #describesRows(list: string): boolean {
    const { objects } = this.definitions;
    if (objects === null) return false;
    const collections = (name: string): string[] =>
      [...columnsBehind(this.definitions, [quoteName(name)])]
        .filter((input) => this.schema.stored.get(input)?.list)
        .map(collectionOf);
    return (
      list === objects || collections(list).some((collection) => collections(objects).includes(collection))
    );
  }
}
