import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from './frame.ts';

/** The files that every frame's folder has: raw arrays in the machine's byte order, one element a row. */
export const rowFiles = {
  labels: 'labels.u8',
  weights: 'weights.f64',
  samples: 'samples.u16',
  keys: 'keys.u32',
  sources: 'sources.u32',
  entries: 'entries.f64',
  objects: 'objects.u32',
  eventIds: 'event-ids.i64',
} as const;

/** A frame as it is sent to a child: the names of its files, and none of its events. */
export interface FrameFiles {
  folder: string;
  rowCount: number;
  /** Each file, in the folder, holds raw float32. */
  columns: { name: string; file: string }[];
  hasEventIds: boolean;
}

interface ArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

export function readArray<T>(path: string, type: ArrayType<T>): T {
  // Node aligns even its pooled buffers to 8 bytes.
  const { buffer, byteOffset, byteLength } = readFileSync(path);
  return new type(buffer, byteOffset, byteLength / type.BYTES_PER_ELEMENT);
}

export function loadFrame({ folder, rowCount, columns, hasEventIds }: FrameFiles): Frame {
  const read = <T>(file: string, type: ArrayType<T>): T => readArray(join(folder, file), type);
  return {
    rowCount,
    columns: columns.map(({ name, file }) => ({
      name,
      file: join(folder, file),
      values: () => read(file, Float32Array),
    })),
    labels: read(rowFiles.labels, Uint8Array),
    weights: read(rowFiles.weights, Float64Array),
    samples: read(rowFiles.samples, Uint16Array),
    keys: read(rowFiles.keys, Uint32Array),
    identity: () => ({
      sources: read(rowFiles.sources, Uint32Array),
      entries: read(rowFiles.entries, Float64Array),
      objects: read(rowFiles.objects, Uint32Array),
    }),
    eventIds: () => (hasEventIds ? read(rowFiles.eventIds, BigInt64Array) : null),
  };
}
