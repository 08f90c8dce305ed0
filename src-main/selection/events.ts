import { getOrInsert } from '../numerics/memo.ts';
import { type Analysis, sourcesOf, totalNameOf } from '../contract/analysis.ts';
import type { Origin, StoredTable } from '../io/parquet/parts.ts';
import { Memo } from '../store/cache.ts';
import { ColumnSource } from '../store/column-source.ts';
import type { ColumnStore, Work } from '../store/queries.ts';

/** `Events` are the rows of one analysis, before any cut, with its sources in the order of their numbers. */
export class Events extends ColumnSource {
  readonly analysis: Analysis;
  readonly #identify?: (table: StoredTable) => Origin;

  /** The analysis's sources must be open. */
  constructor(
    store: ColumnStore,
    analysis: Analysis,
    work?: Work,
    identify?: (table: StoredTable) => Origin,
  ) {
    const sources = analysis.samples
      .flatMap(({ sources }, sample) =>
        sources.map((source) => ({
          number: source.number,
          twinOf: source.twinOf,
          sample,
          table: store.catalogue.table(source),
        })),
      )
      .sort((a, b) => a.number - b.number);
    super(store, analysis, sources, work, identify);
    this.analysis = analysis;
    this.#identify = identify;
  }

  static async open(store: ColumnStore, analysis: Analysis, work: Work = {}): Promise<Events> {
    await store.catalogue.open(sourcesOf(analysis), work.signal);
    const events = new Events(store, analysis, work);
    await events.readTotals();
    return events;
  }

  /** Reads the totals that the samples' scales name. An edit that may name a new one must wait for this. */
  readTotals(): Promise<void> {
    const requests = this.analysis.samples.flatMap(({ scale, sources }) => {
      const name = totalNameOf(scale);
      return name === null ? [] : sources.map((location) => ({ location, name }));
    });
    return this.store.catalogue.readTotals(requests, this.work.signal);
  }

  edited(edit: Partial<Analysis>): Events {
    return new Events(this.store, { ...this.analysis, ...edit }, this.work, this.#identify);
  }
}

/** What is worked out from events outlives an edit of the analysis, and is kept for as long as their store is. */
export function memoOfEachStore<T>(capacity: number): (events: Events) => Memo<T> {
  const memos = new WeakMap<ColumnStore, Memo<T>>();
  return ({ store }) => getOrInsert(memos, store, () => new Memo<T>(capacity));
}
