// Columns of numbers that go from an Arrow file to a part without passing through here.
import { constants } from 'node:os';
import { range, sum } from 'd3-array';
import type { ValueType } from '../contract/sources.ts';
import { batches, mapAtOnce, type Span } from '../numerics/slices.ts';
import { kernels } from './addon.ts';
import { numbered } from './stored.ts';
import { threadCount } from './threads.ts';

/** These are the values of `Packing` in native/kernels/events/buffers.h. */
export const Packing = { none: 0, lz4Frame: 1, zstd: 2 } as const;

/** A column with a number of four or eight bytes for each row. */
export interface NumberBuffers {
  /** Its index among the part's columns. */
  column: number;
  type: ValueType;
  /** A bit for each row, which is set where there is a value. It has no bytes where all are. */
  validity: Span;
  values: Span;
  /** Of the values that are said to be there. */
  presentBytes: number;
}

/** Some columns of a record batch. */
export interface BatchBuffers {
  path: string;
  packing: (typeof Packing)[keyof typeof Packing];
  rows: number;
  columns: NumberBuffers[];
}

/** Where a page lies in its file. */
export interface PagePlace {
  start: number;
  valuesStart: number;
  end: number;
  slots: number;
  /** The slots that have a value. */
  present: number;
}

/** As `kPageRows` in native/kernels/events/buffers.h. */
export const PAGE_ROWS = 2 ** 17;
/** Of a page's header, and of all in its levels but the bits. */
const MAX_HEAD_BYTES = 48;
/** A wide or long batch is shared among threads in lots of about this size. */
const LOT_BYTES = 2 ** 23;
/** Node has four background threads, and reading must find one free. */
export const lotsAtOnce = (): number => Math.min(threadCount() + 1, 3);

const native = kernels<{
  writePages(batch: object, target: string, room: Span): Promise<Float64Array>;
}>();

/** The most that `writePages` may need. */
export function roomForPages({ rows, columns }: BatchBuffers): number {
  const headBytes = Math.ceil(rows / 8) + MAX_HEAD_BYTES * Math.ceil(rows / PAGE_ROWS);
  return sum(columns, ({ presentBytes }) => headBytes + presentBytes);
}

async function writeLot(lot: BatchBuffers, path: string, room: Span): Promise<PagePlace[][]> {
  const found = await native.writePages({ ...lot, columns: numbered(lot.columns) }, path, room);
  if (found.length === 0) throw new RangeError('A buffer is damaged.');
  if (found.length === 1) {
    const code = Object.entries(constants.errno).find(([, errno]) => errno === found[0])?.[0];
    throw Object.assign(new Error(`${code}: cannot write to ${path}`), { code, path });
  }
  let [at, start] = [0, room[0]];
  const firstRows = range(0, lot.rows, PAGE_ROWS);
  return lot.columns.map(() =>
    firstRows.map((row) => {
      const slots = Math.min(PAGE_ROWS, lot.rows - row);
      return { start, valuesStart: found[at++], end: (start = found[at++]), present: found[at++], slots };
    }),
  );
}

/** Writes each column as Parquet pages of `PAGE_ROWS`, off the event loop, into a file that exists. Damage is a RangeError. */
export async function writePages(
  batch: BatchBuffers,
  path: string,
  position: number,
): Promise<PagePlace[][]> {
  const lotCount = Math.ceil(roomForPages(batch) / LOT_BYTES);
  const lots = batches(batch.columns, Math.ceil(batch.columns.length / lotCount));
  const written = await mapAtOnce(lots, lotsAtOnce(), (columns) => {
    const [lot, start] = [{ ...batch, columns }, position];
    position += roomForPages(lot);
    return writeLot(lot, path, [start, position - start]);
  });
  return written.flat();
}
