import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bisectLeft } from 'd3-array';
import type { Variation } from '../contract/analysis.ts';
import type { Part } from '../contract/runs/kind.ts';
import type { Status } from '../kernels/events.ts';
import { type Extent, readFeature } from '../kernels/stored.ts';
import type { ClassTarget, Frame, FrameColumn, RowIdentity } from './frame.ts';

/** The files in a frame's folder are raw arrays in the machine's byte order, one element a row. */
export const rowFiles = {
  /** This tells which of the analysis's rows each is. */
  rows: 'rows.u32',
  labels: 'labels.u8',
  /** This is written only for a regression. */
  values: 'values.f32',
  /** This is written only where the rows' statuses may differ. */
  statuses: 'statuses.u8',
  weights: 'weights.f64',
  keys: 'keys.u32',
  /** These two are written only where the rows are objects. */
  entries: 'entries.f64',
  objects: 'objects.u32',
  eventIds: 'event-ids.i64',
} as const;

/** A child is sent where a frame's events lie, and none of the events. */
export interface FrameFiles {
  folder: string;
  rowCount: number;
  /** Each source gives one span of the analysis's rows. */
  spans: { number: number; sample: number; start: number; end: number }[];
  /** The extents run over all of the analysis's rows. The key changes with the values. */
  columns: { name: string; key: string; extents: Extent[] }[];
  auxiliary: FrameFiles['columns'];
  target: ClassTarget | { kind: 'values'; expression: string };
  /** This is the status of every row, or null if they may differ. */
  status: Status | null;
  perObject: boolean;
  hasEventIds: boolean;
  /** The file has each row's index among the names. Without one, a row has its sample's. */
  processes: { names: string[]; ofSample: number[]; file: string | null };
}

export interface VariedFiles extends Pick<Variation, 'name' | 'kind'> {
  frames: Partial<Record<Part, FrameFiles>>;
}

/** A frame up to this size keeps its columns once they have been read. */
const MAX_KEPT_BYTES = 256e6;

export const keepsColumns = (rowCount: number, columnCount: number): boolean =>
  rowCount * columnCount * Float32Array.BYTES_PER_ELEMENT <= MAX_KEPT_BYTES;

export interface ArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

export function readArray<T>(path: string, type: ArrayType<T>): T {
  // Node aligns even its pooled buffers to 8 bytes.
  const { buffer, byteOffset, byteLength } = readFileSync(path);
  return new type(buffer, byteOffset, byteLength / type.BYTES_PER_ELEMENT);
}

export function loadFrame(files: FrameFiles): Frame {
  const { folder, rowCount, spans, columns, auxiliary, target, status, perObject, hasEventIds } = files;
  const read = <T>(file: string, type: ArrayType<T>): T => readArray(join(folder, file), type);
  const rows = read(rowFiles.rows, Uint32Array);
  const runs = spans.map((span) => ({
    ...span,
    from: bisectLeft(rows, span.start),
    to: bisectLeft(rows, span.end),
  }));

  const keeps = keepsColumns(rowCount, columns.length + auxiliary.length);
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

  const samples = new Uint16Array(rowCount);
  for (const { sample, from, to } of runs) samples.fill(sample, from, to);
  const { names, ofSample, file } = files.processes;
  return {
    rowCount,
    columns: columns.map(column),
    auxiliary: auxiliary.map(column),
    target: target.kind === 'values' ? { ...target, values: read(rowFiles.values, Float32Array) } : target,
    labels: read(rowFiles.labels, Uint8Array),
    weights: read(rowFiles.weights, Float64Array),
    samples,
    keys: read(rowFiles.keys, Uint32Array),
    statuses: () =>
      status === null ? read(rowFiles.statuses, Uint8Array) : new Uint8Array(rowCount).fill(status),
    identity,
    eventIds: () => (hasEventIds ? read(rowFiles.eventIds, BigInt64Array) : null),
    groups: { names, ofSample, areSplit: file !== null },
    processes: () => ({
      names,
      indices: file === null ? samples.map((sample) => ofSample[sample]) : read(file, Uint16Array),
    }),
  };
}
