import { writeFile } from 'node:fs/promises';
import { InputError } from '../../contract/errors.ts';
import type { Part } from '../../contract/runs/kind.ts';
import { type FrameFiles, rowFiles } from '../../frames/files.ts';
import type { Rows } from '../../numerics/rows.ts';
import { arrayName, featureArray, loadArray, mapColumns } from './arrays.ts';
import { digest } from './cache.ts';
import type { Events } from './events.ts';
import { idArray } from './identity.ts';
import { SIGNAL } from './labels.ts';
import { isInteger } from './schema.ts';
import { eachRow, type Selection, selectionKey, selectionOf } from './selection.ts';
import { inSlices } from './slices.ts';
import { checkUsable } from './usable.ts';

type RowFile = keyof typeof rowFiles;

function copyRows(target: Uint32Array, words: Uint32Array, rows: Rows, width: number): void {
  for (let word = 0; word < width; word++) {
    for (let at = 0; at < rows.length; at++) target[at * width + word] = words[rows[at] * width + word];
  }
}

/** Only 32-bit words are copied, so that one fast loop serves every type. */
async function gather(source: NodeJS.TypedArray, rows: Rows): Promise<Uint32Array> {
  const width = source.BYTES_PER_ELEMENT / 4;
  const words = new Uint32Array(source.buffer, source.byteOffset, source.length * width);
  if (rows.length === source.length) return words;
  const gathered = new Uint32Array(rows.length * width);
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
  const filled = async <T extends Uint8Array | Uint16Array | Uint32Array | Float64Array>(
    array: T,
    valueOf: (row: number, span: Selection['spans'][number]) => number,
  ): Promise<T> => {
    await eachRow(selection.spans, rows, (row, position, span) => (array[position] = valueOf(row, span)));
    return array;
  };
  switch (file) {
    case 'labels':
      return filled(new Uint8Array(rows.length), (row) => Number(selection.groups[row] === SIGNAL));
    case 'samples':
      return filled(new Uint16Array(rows.length), (_, { source }) => source.sample);
    case 'sources':
      return filled(new Uint32Array(rows.length), (_, { source }) => source.number);
    case 'entries':
      return filled(new Float64Array(rows.length), selection.entry);
    case 'objects':
      return filled(new Uint32Array(rows.length), selection.object);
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
      await writeFile(
        store.cache.path(rowNames[index]),
        await rowArray(events, selection, rows, wanted[index]),
      );
    }
  });

  const files = columns.map((name) => `${arrayName(events, featureArray(name))}.f32`);
  const columnNames = files.map((file) => `${folder}/${file}`);
  await store.cache.ensure(columnNames, async (missing) => {
    const names = missing.map((index) => columns[index]);
    await mapColumns(events, names, async (values, done) => {
      work.report?.({ fraction: done / missing.length, message: 'Selecting events' });
      await writeFile(store.cache.path(columnNames[missing[done]]), await gather(values, rows));
    });
  });

  return {
    folder: store.cache.path(folder),
    rowCount: rows.length,
    columns: columns.map((name, index) => ({ name, file: files[index] })),
    hasEventIds,
  };
}
