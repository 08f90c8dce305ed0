// Arrow's IPC file, which Feather 2 is, and its stream.
import { open } from 'node:fs/promises';
import { type AsyncRecordBatchFileReader, type Data, RecordBatchReader } from 'apache-arrow';
import { sum } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import type { TableInfo } from '../../contract/sources.ts';
import type { Batch, BatchColumn, Importer } from '../batch.ts';
import { checkColumnCount, checkExpansion } from '../limits.ts';
import { uniqueNames } from '../names.ts';
import { writePart } from '../parquet/write.ts';
import { Refusal } from '../refusal.ts';
import { plainField } from './buffers.ts';
import { type Leaf, leavesOf } from './columns.ts';
import { messagesOfFile, messagesOfStream } from './messages.ts';
import { packedTexts } from './texts.ts';

const DAMAGED = 'this Arrow file is cut short or damaged. Copy it again';

/** A dictionary's own are left out, as later batches share them. */
const buffersIn = ({ values, valueOffsets, nullBitmap, children }: Data): ArrayBufferView[] =>
  [values, valueOffsets, nullBitmap, ...children.flatMap(buffersIn)].filter(Boolean);

function rowsIn({ values, offsets, packed }: BatchColumn): number {
  const starts = packed?.starts ?? offsets;
  return starts ? starts.length - 1 : values.length;
}

/** A file ends as it starts, and a stream with an empty message. Without that, the batches so far would pass for all. */
const ENDING = /(ARROW1|\xff{4}\0{4})$/;

export const importArrow: Importer = async (path, folder, report) => {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const { buffer } = await file.read(Buffer.alloc(8), 0, 8, Math.max(0, size - 8));
    if (!ENDING.test(buffer.toString('latin1'))) throw new Refusal(DAMAGED);
    const source = buffer.includes('ARROW1')
      ? file
      : file.createReadStream({ start: 0, autoClose: false, highWaterMark: 2 ** 22 });
    const reader = await RecordBatchReader.from(source as typeof file);
    const messages =
      source === file
        ? messagesOfFile(reader as AsyncRecordBatchFileReader, path, file, size)
        : messagesOfStream(reader);
    const { fields } = (await reader.open()).schema;
    const all = uniqueNames(fields.map(({ name }) => name)).flatMap((name, field) =>
      leavesOf(name, fields[field].type).map((leaf) => ({ leaf, field })),
    );
    checkColumnCount(all.length);
    const info: TableInfo = { tree: null, entries: 0, columns: [], unreadable: [] };
    const readable: { leaf: Leaf; field: number }[] = [];
    for (const [index, name] of uniqueNames(all.map(({ leaf }) => leaf.name)).entries()) {
      const { leaf, field } = all[index];
      if ('reason' in leaf) info.unreadable.push({ name, reason: leaf.reason });
      else {
        info.columns.push({ name, type: leaf.type, list: leaf.list });
        readable.push({ leaf, field });
      }
    }
    if (readable.length === 0) throw new Refusal(info.unreadable[0]?.reason ?? 'it has no columns');

    const plain = readable.flatMap(({ leaf, field }, column) =>
      plainField(fields[field].type, leaf.type, field, column),
    );

    async function* batches(): AsyncGenerator<Batch> {
      let unpacked = 0;
      for await (const { rows, buffers, fields: loaded, memory } of messages(
        plain,
        plain.length < readable.length,
      )) {
        const inFile = new Map(buffers && plain.map(({ column, width }) => [column, width * rows]));
        const bytes = sum(loaded, (data) => data?.byteLength) + sum(inFile.values());
        checkExpansion(size, (unpacked += Math.max(bytes, rows)));
        const columns = readable.map(({ leaf, field }, index): BatchColumn => {
          if (inFile.has(index)) return { values: [] };
          const packed = packedTexts(loaded[field]);
          const column = packed ? { values: [], packed } : leaf.read(loaded[field]);
          if (rowsIn(column) !== rows) throw new Refusal(DAMAGED);
          return column;
        });
        const made = columns.flatMap(({ values, packed, valid }) =>
          [values, valid, packed?.bytes, packed?.starts].filter((it) => ArrayBuffer.isView(it)),
        );
        yield { rows, columns, buffers, borrowed: [...loaded.flatMap(buffersIn), ...made, ...memory] };
        report({ fraction: Math.min(1, unpacked / size) });
      }
    }
    const { part, rows } = await writePart(folder, info.columns, batches());
    return [{ info: { ...info, entries: rows }, parts: [part] }];
  } catch (error) {
    if (/^Unrecognized type/.test((error as Error).message))
      throw new Refusal('it is damaged, or has a column of run ends or list views. Save it as Parquet');
    throw error instanceof Refusal || error instanceof InputError ? error : new Refusal(DAMAGED);
  } finally {
    await file.close();
  }
};
