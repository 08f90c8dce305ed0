// One reading of a file serves several streams.
import type { Batch } from '../io/batch.ts';
import { giveBack } from '../numerics/spare-memory.ts';

export interface SharedBatch extends Batch {
  /** Says, once at most, that its features will not be looked at again. Its other columns stay as they are. */
  release?(): void;
}

/** The places of a stream's columns in the reader's batches. */
interface Share {
  features: number[];
  others: number[];
}

/** A batch's memory serves a later one once every user of features has released it, which spares full collections. */
async function* released(source: AsyncIterable<Batch>, shares: Share[]): AsyncGenerator<SharedBatch> {
  const others = shares.flatMap((share) => share.others);
  for await (const { rows, columns, borrowed = [] } of source) {
    const kept = new Set(others.map((place) => (columns[place].values as NodeJS.TypedArray).buffer));
    const spare = borrowed.filter(({ buffer }) => !kept.has(buffer));
    let users = shares.filter(({ features }) => features.length > 0).length;
    yield { rows, columns, release: () => --users === 0 && spare.forEach(giveBack) };
  }
}

/** Each gives its share of every batch, at a pace of its own. Teeing web streams costs more than a small tree does. */
export function shareOut(source: AsyncIterable<Batch>, shares: Share[]): AsyncIterable<SharedBatch>[] {
  const batches = released(source, shares);
  const queues = shares.map((): Promise<IteratorResult<SharedBatch>>[] => []);
  async function* copy({ features, others }: Share, index: number): AsyncGenerator<SharedBatch> {
    for (;;) {
      if (queues[index].length === 0) {
        const next = batches.next();
        for (const queue of queues) queue.push(next);
      }
      const next = await queues[index].shift();
      if (next?.done !== false) return;
      const { rows, columns, release } = next.value;
      const own = [...features, ...others].map((place) => columns[place]);
      yield { rows, columns: own, release: features.length > 0 ? release : undefined };
    }
  }
  return shares.map(copy);
}
