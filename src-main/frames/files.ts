import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bisectLeft } from 'd3-array';
import { type Extent, readFeature } from '../kernels/stored.ts';
import type { Frame, FrameColumn, RowIdentity } from './frame.ts';

/** The files in a frame's folder: raw arrays in the machine's byte order, one element a row. */
export const rowFiles = {
  /** Which of the analysis's rows each is. */
  rows: 'rows.u32',
  /** 0 is background, 1 signal and 2 unlabelled. */
  groups: 'groups.u8',
  weights: 'weights.f64',
  keys: 'keys.u32',
  /** These two only where the rows are objects. */
  entries: 'entries.f64',
  objects: 'objects.u32',
  eventIds: 'event-ids.i64',
} as const;

/** A frame as it is sent to a child: where its events lie, and none of them. */
export interface FrameFiles {
  folder: string;
  rowCount: number;
  /** The analysis's rows that each source gives. */
  spans: { number: number; sample: number; start: number; end: number }[];
  /** The extents run over all of the analysis's rows. The key changes with the values. */
  columns: { name: string; key: string; extents: Extent[] }[];
  perObject: boolean;
  hasEventIds: boolean;
}

/** A frame up to this size keeps its columns once they have been read. */
const MAX_KEPT_BYTES = 256e6;

interface ArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

export function readArray<T>(path: string, type: ArrayType<T>): T {
  // Node aligns even its pooled buffers to 8 bytes.
  const { buffer, byteOffset, byteLength } = readFileSync(path);
  return new type(buffer, byteOffset, byteLength / type.BYTES_PER_ELEMENT);
}

export function loadFrame({ folder, rowCount, spans, columns, perObject, hasEventIds }: FrameFiles): Frame {
  const read = <T>(file: string, type: ArrayType<T>): T => readArray(join(folder, file), type);
  const rows = read(rowFiles.rows, Uint32Array);
  const runs = spans.map((span) => ({
    ...span,
    from: bisectLeft(rows, span.start),
    to: bisectLeft(rows, span.end),
  }));

  const keeps = rowCount * columns.length * Float32Array.BYTES_PER_ELEMENT <= MAX_KEPT_BYTES;
  function column({ name, key, extents }: FrameFiles['columns'][number]): FrameColumn {
    let kept: Float32Array | undefined;
    const values = (): Float32Array => readFeature(extents, rows);
    return { name, file: join(folder, key), values: keeps ? () => (kept ??= values()) : values };
  }

  function identity(): RowIdentity {
    const sources = new Uint32Array(rowCount);
    for (const { number, from, to } of runs) sources.fill(number, from, to);
    if (perObject)
      return {
        sources,
        entries: read(rowFiles.entries, Float64Array),
        objects: read(rowFiles.objects, Uint32Array),
      };
    const entries = new Float64Array(rowCount);
    for (const { start, from, to } of runs) for (let at = from; at < to; at++) entries[at] = rows[at] - start;
    return { sources, entries, objects: new Uint32Array(rowCount) };
  }

  const groups = read(rowFiles.groups, Uint8Array);
  const samples = new Uint16Array(rowCount);
  for (const { sample, from, to } of runs) samples.fill(sample, from, to);
  return {
    rowCount,
    columns: columns.map(column),
    auxiliary: [],
    target: { kind: 'classes', count: 2 },
    labels: groups.includes(2) ? groups.map((group) => group & 1) : groups,
    weights: read(rowFiles.weights, Float64Array),
    samples,
    keys: read(rowFiles.keys, Uint32Array),
    identity,
    eventIds: () => (hasEventIds ? read(rowFiles.eventIds, BigInt64Array) : null),
  };
}
