import { bisectLeft } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import type { Part } from '../../contract/runs/kind.ts';
import { type FrameFiles, rowFiles } from '../../frames/files.ts';
import type { Rows } from '../../numerics/rows.ts';
import { arrayName, featureArray, loadArray, mapColumns, writeWhole } from './arrays.ts';
import { digest } from './cache.ts';
import type { Events } from './events.ts';
import { idArray } from './identity.ts';
import { SIGNAL } from './labels.ts';
import { isInteger, type OpenSource } from './schema.ts';
import { eachRow, type Selection, selectionKey, selectionOf } from './selection.ts';
import { inSlices } from './slices.ts';
import { checkUsable } from './usable.ts';

type RowFile = keyof typeof rowFiles;

function copyRows(target: Uint32Array, words: Uint32Array, rows: Rows, width: number): void {
  if (width === 1) for (let at = 0; at < rows.length; at++) target[at] = words[rows[at]];
  else {
    for (let at = 0; at < rows.length; at++) {
      target[2 * at] = words[2 * rows[at]];
      target[2 * at + 1] = words[2 * rows[at] + 1];
    }
  }
}

/** Values of 32 or 64 bits are copied as 32-bit words, so that one fast loop serves every type. */
async function gather(source: NodeJS.TypedArray, rows: Rows, spare?: Uint32Array): Promise<Uint32Array> {
  const width = source.BYTES_PER_ELEMENT / 4;
  const words = new Uint32Array(source.buffer, source.byteOffset, source.length * width);
  const gathered = spare ?? new Uint32Array(rows.length * width);
  await inSlices(0, rows.length, (from, to) =>
    copyRows(gathered.subarray(from * width), words, rows.subarray(from, to), width),
  );
  return gathered;
}

async function rowArray(
  events: Events,
  selection: Selection,
  rows: Rows,
  file: RowFile,
): Promise<NodeJS.TypedArray> {
  const { spans, groups } = selection;
  const bySource = <T extends Uint16Array | Uint32Array>(
    array: T,
    valueOf: (source: OpenSource) => number,
  ): T => {
    for (const { source, start, end } of spans)
      array.fill(valueOf(source), bisectLeft(rows, start), bisectLeft(rows, end));
    return array;
  };
  switch (file) {
    case 'labels': {
      const labels = new Uint8Array(rows.length);
      await inSlices(0, rows.length, (from, to) => {
        for (let at = from; at < to; at++) labels[at] = Number(groups[rows[at]] === SIGNAL);
      });
      return labels;
    }
    case 'samples':
      return bySource(new Uint16Array(rows.length), ({ sample }) => sample);
    case 'sources':
      return bySource(new Uint32Array(rows.length), ({ number }) => number);
    case 'entries': {
      const entries = new Float64Array(rows.length);
      await eachRow(spans, rows, (row, at, span) => (entries[at] = selection.entry(row, span)));
      return entries;
    }
    case 'objects': {
      const objects = new Uint32Array(rows.length);
      if (events.analysis.objects !== null)
        await eachRow(spans, rows, (row, at) => (objects[at] = selection.object(row)));
      return objects;
    }
    case 'eventIds':
      return gather(await loadArray(events, idArray(events.analysis.eventId[0])), rows);
    default:
      return gather(selection[file], rows);
  }
}

/** One folder for each selection and part. A column's file is added to it when a run first asks for it. */
export async function writeFrame(
  events: Events,
  part: Part,
  columns: readonly string[],
): Promise<FrameFiles> {
  const { analysis, store, work } = events;
  if (analysis.samples.length === 0) throw new InputError('There are no events yet. Open a file first.');
  for (const name of columns) events.column(name);

  const selection = await selectionOf(events);
  const rows = await selection.rows(part);
  await checkUsable(events, selection, part);

  const folder = digest([selectionKey(events), part]);
  const hasEventIds = analysis.eventId.length === 1 && isInteger(events.column(analysis.eventId[0]));
  const wanted = (Object.keys(rowFiles) as RowFile[]).filter((file) => hasEventIds || file !== 'eventIds');
  const rowNames = wanted.map((file) => `${folder}/${rowFiles[file]}`);
  await store.cache.ensure(rowNames, async (missing) => {
    for (const index of missing) {
      await writeWhole(
        store.cache.path(rowNames[index]),
        await rowArray(events, selection, rows, wanted[index]),
      );
    }
  });

  const files = columns.map((name) => `${arrayName(events, featureArray(name))}.f32`);
  const columnNames = files.map((file) => `${folder}/${file}`);
  await store.cache.ensure(columnNames, async (missing) => {
    const names = missing.map((index) => columns[index]);
    const spare = new Uint32Array(rows.length);
    await mapColumns(events, names, async (values, done) => {
      work.report?.({ fraction: done / missing.length, message: 'Selecting events' });
      await writeWhole(store.cache.path(columnNames[missing[done]]), await gather(values, rows, spare));
    });
  });

  return {
    folder: store.cache.path(folder),
    rowCount: rows.length,
    columns: columns.map((name, index) => ({ name, file: files[index] })),
    hasEventIds,
  };
}
