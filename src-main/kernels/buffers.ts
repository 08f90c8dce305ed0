// Columns of numbers that go from an Arrow file to a part without passing through here.
import { constants } from 'node:os';
import type { ValueType } from '../contract/sources.ts';
import { kernels } from './addon.ts';
import { numbered } from './stored.ts';

/** These are the values of `Packing` in native/kernels/events/buffers.h. */
export const Packing = { none: 0, lz4Frame: 1, zstd: 2 } as const;

type FileSpan = [position: number, length: number];

/** A column with a number of four or eight bytes for each row. */
export interface NumberBuffers {
  /** Its index among the part's columns. */
  column: number;
  type: ValueType;
  /** A bit for each row, which is set where there is a value. It has no bytes where all are. */
  validity: FileSpan;
  values: FileSpan;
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

/** Of a page's header, and of all in its levels but the bits. */
const MAX_HEAD_BYTES = 48;

const native = kernels<{
  writePages(batch: object, target: string, room: FileSpan): Promise<Float64Array>;
}>();

/** The most that `writePages` may need. */
export const roomForPages = ({ rows, columns }: BatchBuffers): number =>
  columns.reduce((sum, { presentBytes }) => sum + presentBytes + Math.ceil(rows / 8) + MAX_HEAD_BYTES, 0);

/** Writes a Parquet page for each column, off the event loop, into a file that exists. Damage is a RangeError. */
export async function writePages(batch: BatchBuffers, path: string, position: number): Promise<PagePlace[]> {
  const { rows, columns } = batch;
  const room: FileSpan = [position, roomForPages(batch)];
  const found = await native.writePages({ ...batch, columns: numbered(columns) }, path, room);
  if (found.length === 1) {
    const code = Object.entries(constants.errno).find(([, errno]) => errno === found[0])?.[0];
    throw Object.assign(new Error(`${code}: cannot write to ${path}`), { code, path });
  }
  if (found.length < 3 * columns.length) throw new RangeError('A buffer is damaged.');
  return columns.map((_, at) => ({
    start: at === 0 ? position : found[3 * at - 2],
    valuesStart: found[3 * at],
    end: found[3 * at + 1],
    slots: rows,
    present: found[3 * at + 2],
  }));
}
