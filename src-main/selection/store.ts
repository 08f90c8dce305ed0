import { join } from 'node:path';
import type { Database } from '../io/duckdb/database.ts';
import { Catalogue, type Decoder } from '../store/catalogue.ts';
import { FileCache, Memo } from './cache.ts';
import type { Twins } from './duplicates.ts';
import type { Population } from './population.ts';
import type { Profile } from './profile.ts';
import type { Schema } from './schema.ts';
import type { Selection } from './selection.ts';

/** What outlives an edit of the analysis: the opened files, the database, and all that has been worked out. */
export class EventStore {
  readonly catalogue: Catalogue;
  readonly cache: FileCache;
  readonly populations = new Memo<Population>(2);
  readonly selections = new Memo<Selection>(2);
  /** By selection, then by column. */
  readonly profiles = new Memo<Map<string, Profile>>(8);
  /** By population and columns. */
  readonly twins = new Memo<Twins>(4);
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

  /** Starts the database while a child reads the files. A failure is left for its first user to report. */
  warm(): void {
    this.database().catch(() => undefined);
  }

  async close(): Promise<void> {
    (await this.#database)?.close();
  }
}
