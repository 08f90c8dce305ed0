import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { quoteName } from '../contract/expressions.ts';
import type { Operand } from '../expressions/compile.ts';
import { sentinelsAs, sentinelsOf } from '../expressions/recipe.ts';
import { type Batch, pickRows } from '../io/batch.ts';
import { type StoredTable, storedName } from '../io/parquet/parts.ts';
import { asFeature, type Extent, readDoubles, readWholeFeature, rowCountOf } from '../kernels/stored.ts';
import type { Rows } from '../numerics/rows.ts';
import { batches } from '../numerics/slices.ts';
import {
  arrayFiles,
  arrayName,
  type ArrayOf,
  type ArrayType,
  readArrayFile,
  type RowArray,
} from './arrays.ts';
import { findPlaces } from './places.ts';
import { type ColumnStore, Queries, type Selector } from './queries.ts';
import type { FeatureInput, RecipeSql } from './recipe-sql.ts';
import { hasEntries, isNumber, type OpenSource } from './schema.ts';
import { type SharedBatch, shareOut } from './shared-batches.ts';

const COLUMNS_PER_SCAN = 64;

export interface Scanned extends Batch {
  source: OpenSource;
  /** Which of the rows these are. */
  indices: Rows;
}

/** What one stream gives of a table: the features, then the values, which were compiled by `sql`. */
export interface Reading {
  sql: RecipeSql;
  features: readonly string[];
  values: string[];
}

/** A sentinel is compared before the value is rounded to float32. */
const needsDouble = ({ type, sentinels }: FeatureInput): boolean =>
  type !== 'float32' && sentinels.length > 0;

/** Text counts only as there or not. */
function asDoubles({ sql, type, list }: Operand): string {
  const number = (value: string): string =>
    type === 'text' ? `CASE WHEN ${value} IS NOT NULL THEN 0 END` : value;
  return list
    ? `list_transform(${sql}, lambda element: (${number('element')})::DOUBLE)`
    : `(${number(sql)})::DOUBLE`;
}

/**
 * The one way to read columns. It chooses the path: plain numbers come straight from their parts or their file, and
 * DuckDB computes the rest. On every path, one kernel makes a feature: float32, with NaN for a gap, a sentinel or a
 * value that is not finite.
 */
export class ColumnSource extends Queries {
  /** It changes with the feature's values. */
  featureKey(name: string): string {
    return arrayName(this, { type: 'FLOAT', key: 'feature', expressions: [quoteName(name)] });
  }

  /** Where each feature's values lie, so that a child can read them too. */
  async extents(names: readonly string[]): Promise<Extent[][]> {
    const stored = await this.#storedExtents(names, (name) => sentinelsOf(this.definitions, name));
    const computed = await this.#computedExtents(names.filter((name) => !stored.has(name)));
    return names.map((name) => (stored.get(name) ?? computed.get(name)) as Extent[]);
  }

  /** Visits features over every row, reading the next meanwhile. A feature's memory is reused once its visit ends. */
  async mapFeatures<T>(
    names: readonly string[],
    visit: (values: Float32Array, index: number) => T | Promise<T>,
  ): Promise<T[]> {
    const columns = await this.extents(names);
    const buffers = columns.slice(0, 2).map((extents) => new Float32Array(rowCountOf(extents)));
    const read = async (index: number): Promise<unknown> =>
      index < columns.length && readWholeFeature(columns[index], buffers[index % 2]);
    const results: T[] = [];
    await read(0);
    for (const index of columns.keys()) {
      this.work.signal?.throwIfAborted();
      const visited = async (): Promise<T> => visit(buffers[index % 2], index);
      [, results[index]] = await Promise.all([read(index + 1), visited()]);
    }
    return results;
  }

  async feature(name: string): Promise<Float32Array> {
    return (await this.mapFeatures([name], (values) => values))[0];
  }

  /** Computes the arrays together, and gives them one at a time. */
  async *arrays<T extends ArrayType>(arrays: readonly RowArray<T>[]): AsyncGenerator<ArrayOf<T>> {
    for (const [index, path] of (await arrayFiles(this, arrays)).entries())
      yield await readArrayFile(path, arrays[index].type);
  }

  async array<T extends ArrayType>(array: RowArray<T>): Promise<ArrayOf<T>> {
    const [path] = await arrayFiles(this, [array]);
    return readArrayFile(path, array.type);
  }

  /**
   * The columns' own values at some rows, in pieces whose memory is reused. The rows are asked for once the columns have
   * been decoded, so that choosing them takes no second pass over the files.
   */
  async *doubles(
    names: readonly string[],
    chooseRows: () => Promise<Rows>,
  ): AsyncGenerator<[index: number, values: Float64Array]> {
    const selectorOf =
      (indices: number[]): Selector =>
      (sql) =>
        indices.map((index) => asDoubles(this.operand(sql, names[index])));
    const stored = await this.#storedExtents(names, () => []);
    const computed = [...names.keys()].filter((index) => !stored.has(names[index]));
    if (computed.length > 0) await this.queries(selectorOf(computed));
    const rows = await chooseRows();
    const buffer = new Float64Array(rows.length);
    for (const [index, name] of names.entries()) {
      this.work.signal?.throwIfAborted();
      const extents = stored.get(name);
      if (extents) yield [index, await readDoubles(extents, rows, buffer)];
    }
    for (const some of batches(computed, COLUMNS_PER_SCAN))
      for await (const { columns } of this.scan(selectorOf(some), rows))
        for (const [at, index] of some.entries()) yield [index, columns[at].values as Float64Array];
  }

  /** Streams values of any type at the given rows. */
  async *scan(select: Selector, rows: Rows): AsyncGenerator<Scanned> {
    let [start, done] = [0, 0];
    for await (const { source, ...chunk } of this.chunks(select)) {
      const from = done;
      while (done < rows.length && rows[done] < start + chunk.rows) done++;
      const indices = rows.subarray(from, done);
      const positions = indices.length === chunk.rows ? null : indices.map((row) => row - start);
      start += chunk.rows;
      if (indices.length === 0) continue;
      const columns = chunk.columns.map((column) => (positions ? pickRows(column, positions) : column));
      yield { source, indices, rows: indices.length, columns };
    }
  }

  /** Reads one table by itself, in one pass, into streams that run side by side. No computed column is kept. */
  static async streams(
    store: ColumnStore,
    { location, parts, joined }: StoredTable,
    readings: Reading[],
  ): Promise<AsyncIterable<SharedBatch>[]> {
    const plans = readings.map(({ sql, features, values }) => {
      const inputs = features.map((name) => sql.feature(name));
      const stored = new Map(sql.inputs.map(({ name }, index) => [storedName(index), name]));
      const plain = [...inputs.map((input) => input.sql), ...values].map((value) => stored.get(value));
      return { sql, inputs, values, columns: [...stored.values()], plain };
    });
    const names = [...new Set(plans.flatMap(({ columns }) => columns))];

    // Columns that are only named need not be stored for DuckDB first.
    const isPlain = plans.every(({ sql, plain }) => !sql.perObject && !plain.includes(undefined));
    if (parts.length === 0 && isPlain && !names.some((name) => joined?.owners.has(name))) {
      const { rootReader } = await import('../io/root/index.ts');
      const shares = plans.map(({ inputs, plain }) => {
        const places = plain.map((name) => names.indexOf(name as string));
        return { features: places.slice(0, inputs.length), others: places.slice(inputs.length) };
      });
      const copies = shareOut(rootReader.read(location, names), shares);
      return plans.map(({ inputs }, index) => withFeatures(copies[index], inputs));
    }

    const [{ catalogue }, database] = [store, await store.database()];
    await store.prepare([{ location, columns: names }]);
    return plans.map(({ sql, inputs, values, columns }) => {
      const casts = inputs.map(
        (input) => `TRY_CAST(${input.sql} AS ${needsDouble(input) ? 'DOUBLE' : 'FLOAT'})`,
      );
      const selected = [...casts, ...values];
      const query = sql.select(selected.length > 0 ? selected : ['1'], catalogue.relation(location, columns));
      return withFeatures(
        database.chunks(query),
        inputs.map((input) => ({ ...input, type: needsDouble(input) ? 'float64' : 'float32' })),
        selected.length,
      );
    });
  }

  /** Those of the columns that can be read from their pages, which spares DuckDB's pass. */
  async #storedExtents(
    names: readonly string[],
    sentinelsIn: (name: string) => number[],
  ): Promise<Map<string, Extent[]>> {
    const { definitions, schema, store, work } = this;
    const plain = [...new Set(names)].filter((name) => {
      const column = schema.columns.get(name);
      return definitions.objects === null && column && column.stored !== null && isNumber(column);
    });
    const extents = new Map<string, Extent[]>();
    if (plain.length === 0) return extents;
    const sources = this.sources.filter(hasEntries).map(({ number, table }) => ({
      table,
      own: plain.map((name) => schema.bySource.get(number)?.get(name)),
    }));
    await store.prepare(
      sources.map(({ table, own }) => ({
        location: table.location,
        columns: own.flatMap((column) => (column && column.alias === undefined ? column.name : [])),
      })),
      work.signal,
    );
    const tables = sources.map(({ table }) => table);
    const columns = plain.map((_, index) => sources.map(({ own }) => own[index]));
    for (const [index, places] of (await findPlaces(this, tables, columns)).entries()) {
      if (!places) continue;
      const sentinels = sentinelsIn(plain[index]);
      const sentinelsAt = (at: number, column = columns[index][at]): number[] =>
        column ? sentinelsAs(column.type, sentinels) : [];
      extents.set(
        plain[index],
        places.map((place, at) => ({ ...place, sentinels: sentinelsAt(at) })),
      );
    }
    return extents;
  }

  async #computedExtents(names: string[]): Promise<Map<string, Extent[]>> {
    const filled = this.sources.filter(hasEntries);
    const inputs = names.map((name) =>
      sentinelsOf(this.definitions, name).length > 0
        ? filled.map((source) => this.sql(source).feature(name))
        : [],
    );
    const arrays = names.map((name, index): RowArray => {
      const type = inputs[index].some(needsDouble) ? 'DOUBLE' : 'FLOAT';
      const sql: RowArray['sql'] = (recipe) => `TRY_CAST(${recipe.feature(name).sql} AS ${type})`;
      return { type, key: 'feature', expressions: [quoteName(name)], sql };
    });
    const paths = await arrayFiles(this, arrays);

    const extentsOf = async (path: string, index: number): Promise<[string, Extent[]]> => {
      const [type, width] =
        arrays[index].type === 'DOUBLE' ? (['float64', 8] as const) : (['float32', 4] as const);
      const sentinels = inputs[index].map((input) => input.sentinels);
      // Sources that hold a column in different types spell its sentinels differently, so each needs its own extent.
      const counts = sentinels.every((own) => isDeepStrictEqual(own, sentinels[0]))
        ? [(await stat(path)).size / width]
        : (await this.rowCounts()).filter((_, at) => filled.includes(this.sources[at]));
      let end = 0;
      const extents = counts.map((rows, at) => {
        const offset = width * end;
        end += rows;
        return { path, type, sentinels: sentinels[at] ?? [], pages: [offset, rows, rows] };
      });
      return [names[index], extents];
    };
    return new Map(await Promise.all(paths.map(extentsOf)));
  }
}

/** Takes `count` columns or else all, and makes features of the first ones. */
async function* withFeatures(
  stream: AsyncIterable<SharedBatch>,
  inputs: FeatureInput[],
  count?: number,
): AsyncGenerator<SharedBatch> {
  for await (const batch of stream) {
    const features = inputs.map(({ type, sentinels }, index) => ({
      values: asFeature(batch.columns[index].values as NodeJS.TypedArray, type, sentinels),
    }));
    yield { ...batch, columns: [...features, ...batch.columns.slice(inputs.length, count)] };
  }
}
