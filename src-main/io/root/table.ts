import type { ColumnInfo, TableInfo, ValueType } from '../../contract/sources.ts';
import { bytesOf } from '../../kernels/gather.ts';
import { borrowJoined } from '../../numerics/spare-memory.ts';
import { ARRAYS, type Numbers, viewAs } from '../arrays.ts';
import { type Batch, type BatchColumn, sliceRows } from '../batch.ts';
import { verify } from './cursor.ts';

export interface Stream {
  /** The whole column's size once unpacked, roughly. */
  bytes: number;
  /** Gives the next entries, and may list memory that only they use. One call must finish before the next begins. */
  take(entries: number, own?: ArrayBufferView[]): Promise<BatchColumn>;
  /** How many entries can be taken next without the copy that joining segments needs. */
  contiguous?(): number;
}

export interface Column extends ColumnInfo {
  open(): Promise<Stream>;
}

export const NESTED_LISTS = 'each event holds lists within a list, in a way that is not read';

/** A TTree or an RNTuple. */
export type RootTable = Pick<
  TableInfo,
  'entries' | 'weight' | 'unreadable' | 'friends' | 'aliases' | 'isIndexed'
> & { columns: Column[] };

/** Entries that are stored together: a basket or a page. */
export interface Segment {
  entries: number;
  load(): Promise<BatchColumn>;
}

/** Returns the entry after these. */
function appendOffsets(joined: Uint32Array, entry: number, offsets: Uint32Array): number {
  const base = joined[entry];
  for (let i = 1; i < offsets.length; i++) joined[entry + i] = base + offsets[i];
  return entry + offsets.length - 1;
}

function joinEntries(
  type: ValueType,
  parts: BatchColumn[],
  entries: number,
  own?: ArrayBufferView[],
): BatchColumn {
  if (parts.length === 1) return parts[0];
  const pieces = parts.map(({ values }) => values);
  let values: BatchColumn['values'];
  if (type === 'text') values = (pieces as string[][]).flat();
  else {
    const bytes = borrowJoined((pieces as Numbers[]).map(bytesOf));
    own?.push(bytes);
    values = viewAs<Numbers>(ARRAYS[type], bytes);
  }
  if (!parts[0]?.offsets) return { values };
  const joined = new Uint32Array(entries + 1);
  parts.reduce((entry, { offsets }) => appendOffsets(joined, entry, offsets as Uint32Array), 0);
  return { values, offsets: joined };
}

/** Loads at once all the segments that a request reaches, and keeps only what is left of the last. */
export function streamOf(type: ValueType, bytes: number, segments: Iterable<Segment>): Stream {
  const iterator = segments[Symbol.iterator]();
  let upcoming = iterator.next();
  let current: Promise<BatchColumn>;
  let [used, held] = [0, 0];

  async function take(entries: number, own?: ArrayBufferView[]): Promise<BatchColumn> {
    const parts: Promise<BatchColumn>[] = [];
    for (let missing = entries; missing > 0;) {
      if (used === held) {
        if (upcoming.done) await Promise.all(parts);
        verify(!upcoming.done, 'a column ends early');
        [current, used, held] = [upcoming.value.load(), 0, upcoming.value.entries];
        upcoming = iterator.next();
      }
      const [from, to] = [used, Math.min(used + missing, held)];
      const isWhole = to - from === held;
      parts.push(
        current.then((column) => {
          if (isWhole && !Array.isArray(column.values)) own?.push(column.values);
          return sliceRows(column, from, to);
        }),
      );
      [used, missing] = [to, missing - (to - from)];
    }
    return joinEntries(type, await Promise.all(parts), entries, own);
  }

  return { bytes, take, contiguous: () => held - used || (upcoming.done ? 0 : upcoming.value.entries) };
}

const BATCH_BYTES = 16 * 2 ** 20;
/** The least that a value is reckoned to take, as narrow integers are widened. */
const VALUE_BYTES = 4;

/** Columns' segments usually end together, so a batch is some of the first column's if that is near enough. */
function nextBatchRows([first]: Stream[], usual: number): number {
  const contiguous = first?.contiguous?.() ?? 0;
  if (contiguous === 0 || contiguous > usual * 2) return usual;
  return contiguous >= usual / 4 ? contiguous : contiguous * Math.round(usual / contiguous);
}

/** Unpacks the next batch while the caller works on this one. */
export async function* readBatches(entries: number, columns: Column[]): AsyncGenerator<Batch> {
  const streams = await Promise.all(columns.map((column) => column.open()));
  const entryBytes = streams.reduce((sum, { bytes }) => sum + Math.max(bytes / entries, VALUE_BYTES), 0);
  const usualRows = Math.ceil(BATCH_BYTES / Math.max(entryBytes, VALUE_BYTES));

  function start(first: number): Promise<Batch> | undefined {
    if (first >= entries) return undefined;
    const rows = Math.min(nextBatchRows(streams, usualRows), entries - first);
    const borrowed: ArrayBufferView[] = [];
    const taken = Promise.all(streams.map(({ take }) => take(rows, borrowed)));
    const batch = taken.then((columns) => ({ rows, columns, borrowed }));
    batch.catch(() => undefined); // It is awaited later, or never if the caller stops early.
    return batch;
  }

  for (let done = 0, next = start(0); next;) {
    const batch: Batch = await next;
    done += batch.rows;
    next = start(done);
    yield batch;
  }
}
