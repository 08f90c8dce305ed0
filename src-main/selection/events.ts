import { type Analysis, sourcesOf } from '../contract/analysis.ts';
import type { Origin, StoredTable } from '../io/parquet/parts.ts';
import { ColumnSource } from '../store/column-source.ts';
import type { Work } from '../store/queries.ts';
import type { EventStore } from './store.ts';

/** The events of one analysis, with its sources in the order of their numbers. */
export class Events extends ColumnSource {
  declare readonly store: EventStore;
  readonly analysis: Analysis;
  readonly #identify?: (table: StoredTable) => Origin;

  /** The analysis's sources must be open. */
  constructor(store: EventStore, analysis: Analysis, work?: Work, identify?: (table: StoredTable) => Origin) {
    const sources = analysis.samples
      .flatMap(({ sources }, sample) =>
        sources.map((source) => ({ number: source.number, sample, table: store.catalogue.table(source) })),
      )
      .sort((a, b) => a.number - b.number);
    super(store, analysis, sources, work, identify);
    this.analysis = analysis;
    this.#identify = identify;
  }

  static async open(store: EventStore, analysis: Analysis, work: Work = {}): Promise<Events> {
    await store.catalogue.open(sourcesOf(analysis), work.signal);
    return new Events(store, analysis, work);
  }

  edited(edit: Partial<Analysis>): Events {
    return new Events(this.store, { ...this.analysis, ...edit }, this.work, this.#identify);
  }
}
