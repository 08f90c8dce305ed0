// Columns as the models and plots take them: float32 over every row, with NaN for missing.
import { stat } from 'node:fs/promises';
import { type Extent, readWholeFeature, rowCountOf } from '../kernels/stored.ts';
import { sentinelsAs, sentinelsOf } from '../expressions/recipe.ts';
import { arrayFiles, featureArray } from './arrays.ts';
import type { Events } from './events.ts';
import { isNumber } from './schema.ts';

/** Stored numbers are read straight from their parts, which spares DuckDB's pass and a copy on disk. */
export async function storedExtents(
  events: Events,
  names: readonly string[],
): Promise<Map<string, Extent[]>> {
  const { analysis, schema, store, work } = events;
  const plain = [...new Set(names)].filter((name) => {
    const column = schema.columns.get(name);
    return analysis.objects === null && column && column.stored !== null && isNumber(column);
  });
  const extents = new Map(plain.map((name): [string, Extent[]] => [name, []]));
  if (plain.length === 0) return extents;
  const sources = events.sources
    .filter(({ table }) => table.info.entries > 0)
    .map(({ number, table }) => ({
      table,
      own: plain.map((name) => schema.bySource.get(number)?.get(name)),
    }));
  await store.catalogue.store(
    sources.map(({ table, own }) => ({
      location: table.location,
      columns: own.flatMap((column) => column?.name ?? []),
    })),
    work.signal,
  );
  const sentinels = plain.map((name) => sentinelsOf(analysis, name));
  for (const { table, own } of sources) {
    const parts = await store.catalogue.places(table);
    const absent: Extent = { path: '', type: 'float32', sentinels: [], pages: [0, table.info.entries, 0] };
    for (const [index, column] of own.entries()) {
      const place = column && parts.find((places) => places.has(column.name))?.get(column.name);
      if (column && !place) extents.delete(plain[index]);
      const extent =
        column && place ? { ...place, sentinels: sentinelsAs(column.type, sentinels[index]) } : absent;
      extents.get(plain[index])?.push(extent);
    }
  }
  return extents;
}

async function wholeFile(path: string): Promise<Extent[]> {
  const rows = (await stat(path)).size / Float32Array.BYTES_PER_ELEMENT;
  return [{ path, type: 'float32', sentinels: [], pages: [0, rows, rows] }];
}

/** Where each column's values lie. DuckDB first computes any that cannot be read from a part. */
export async function featureExtents(events: Events, names: readonly string[]): Promise<Extent[][]> {
  const extents = await storedExtents(events, names);
  const computed = names.filter((name) => !extents.has(name));
  const paths = await arrayFiles(events, computed.map(featureArray));
  await Promise.all(paths.map(async (path, index) => extents.set(computed[index], await wholeFile(path))));
  return names.map((name) => extents.get(name) as Extent[]);
}

/** Visits the columns, reading the next meanwhile. A column's memory is reused once its visit ends. */
export async function mapColumns<T>(
  events: Events,
  names: readonly string[],
  visit: (values: Float32Array, index: number) => T | Promise<T>,
): Promise<T[]> {
  const columns = await featureExtents(events, names);
  const buffers = columns.slice(0, 2).map((extents) => new Float32Array(rowCountOf(extents)));
  const read = async (index: number): Promise<unknown> =>
    index < columns.length && readWholeFeature(columns[index], buffers[index % 2]);
  const results: T[] = [];
  await read(0);
  for (const index of columns.keys()) {
    events.work.signal?.throwIfAborted();
    const visited = async (): Promise<T> => visit(buffers[index % 2], index);
    [, results[index]] = await Promise.all([read(index + 1), visited()]);
  }
  return results;
}

export async function loadFeature(events: Events, name: string): Promise<Float32Array> {
  return (await mapColumns(events, [name], (values) => values))[0];
}
