import { availableParallelism } from 'node:os';
import {
  type DuckDBConnection,
  type DuckDBDataChunk,
  DuckDBInstance,
  DuckDBMaterializedResult,
  type DuckDBType,
  type JS,
} from '@duckdb/node-api';
import { CancelledError, InputError } from '../../contract/errors.ts';
import type { Batch } from '../batch.ts';
import { copyChunk } from './vectors.ts';

/** Leaves room for a training child within an 8 GB laptop. Past it, DuckDB spills to disk. */
const MEMORY_LIMIT = '1GB';
const INTERRUPT_EVERY_MS = 10;

/** DuckDB in memory. Each query has its own connection and runs off the event loop, so several can overlap. */
export class Database {
  private constructor(private readonly instance: DuckDBInstance) {}

  /** With no spill folder, a query that outgrows the memory limit fails. */
  static async open(spillFolder: string | null, threads = availableParallelism()): Promise<Database> {
    const database = new Database(
      await DuckDBInstance.create(':memory:', {
        autoinstall_known_extensions: 'false',
        autoload_known_extensions: 'false',
        memory_limit: MEMORY_LIMIT,
        temp_directory: spillFolder ?? '',
        threads: String(threads),
      }),
    );
    await database.run('SET GLOBAL parquet_metadata_cache = true');
    return database;
  }

  async run(sql: string, signal?: AbortSignal): Promise<void> {
    await this.rows(sql, signal);
  }

  /** A small result as plain values, row by row. BIGINT and wider are bigint, and a list is an array. */
  async rows<Row = JS[]>(sql: string, signal?: AbortSignal): Promise<Row[]> {
    const { connection, release } = await this.#connect(signal);
    try {
      const reader = await connection.runAndReadAll(sql);
      throwIfCancelled(signal);
      return reader.getRowsJS() as Row[];
    } catch (error) {
      throwIfCancelled(signal);
      throw explain(error, sql);
    } finally {
      release();
    }
  }

  /**
   * A result of any size as typed arrays, in order, up to 2,048 rows at a time. A NULL float is NaN. One that is known to
   * fit in memory is best made `whole`: that runs on every thread, where a stream mostly waits for its reader.
   */
  async *chunks(sql: string, signal?: AbortSignal, whole = false): AsyncGenerator<Batch> {
    const { connection, release } = await this.#connect(signal);
    try {
      const result = await (whole ? connection.run(sql) : connection.stream(sql));
      try {
        const types = result.columnTypes();
        for await (const chunk of result instanceof DuckDBMaterializedResult ? chunksOf(result) : result) {
          throwIfCancelled(signal);
          yield copyChunk(chunk, types);
        }
        throwIfCancelled(signal);
      } finally {
        result.closeSync();
      }
    } catch (error) {
      throwIfCancelled(signal);
      throw explain(error, sql);
    } finally {
      release();
    }
  }

  /** The types of a query's columns, without running it. */
  async columnTypes(sql: string): Promise<DuckDBType[]> {
    const { connection, release } = await this.#connect();
    try {
      const statement = await connection.prepare(sql);
      return Array.from({ length: statement.columnCount }, (_, index) => statement.columnType(index));
    } finally {
      release();
    }
  }

  close(): void {
    this.instance.closeSync();
  }

  async #connect(signal?: AbortSignal): Promise<{ connection: DuckDBConnection; release: () => void }> {
    const connection = await this.instance.connect();
    let timer: NodeJS.Timeout | undefined;
    // DuckDB forgets an interrupt that arrives before the query has started, so it is repeated.
    const interrupt = (): void => {
      timer = setInterval(() => connection.interrupt(), INTERRUPT_EVERY_MS);
    };
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    const release = (): void => {
      signal?.removeEventListener('abort', interrupt);
      clearInterval(timer);
      connection.closeSync();
    };
    return { connection, release };
  }
}

function* chunksOf(result: DuckDBMaterializedResult): Generator<DuckDBDataChunk> {
  for (let index = 0; index < result.chunkCount; index++) yield result.getChunk(index);
}

function throwIfCancelled(signal?: AbortSignal): void {
  if (signal?.aborted) throw new CancelledError();
}

const DAMAGE =
  /^(Invalid Error|(Invalid Input|IO) Error: .*(read file|parquet|stats size|invalid unicode|enough bytes|corrupted))/i;

/** A Parquet file is read where it lies, so damage inside it shows only when a query reaches that page. */
function explain(error: unknown, sql: string): unknown {
  if (!(error instanceof Error) || !DAMAGE.test(error.message)) return error;
  const scanned = [...sql.matchAll(/read_parquet\('((?:[^']|'')+)'/g)].map(([, path]) => path);
  const suspects = /read file "(.+)":/.exec(error.message)?.slice(1) ?? [...new Set(scanned)];
  if (suspects.length === 0) return error;
  return new InputError(
    `Cannot read ${suspects.join(' or ')}: this Parquet file is cut short or damaged. Copy it again.`,
    { cause: error },
  );
}
