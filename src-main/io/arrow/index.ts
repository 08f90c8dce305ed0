// Arrow's IPC file, which Feather 2 is, and its stream.
import { type FileHandle, open } from 'node:fs/promises';
import { Decoder } from '@toondepauw/node-zstd';
import { compressionRegistry, CompressionType, type RecordBatch, RecordBatchReader } from 'apache-arrow';
import { ByteBuffer } from 'flatbuffers';
import { decompressFrameSync } from 'lz4-napi';
import { InputError } from '../../contract/errors.ts';
import type { TableInfo } from '../../contract/sources.ts';
import { bytesOf } from '../../kernels/gather.ts';
import type { Batch, Importer } from '../batch.ts';
import { checkColumnCount, checkExpansion } from '../limits.ts';
import { uniqueNames } from '../names.ts';
import { writePart } from '../parquet/write.ts';
import { Refusal } from '../refusal.ts';
import { type Leaf, leavesOf } from './columns.ts';

const zstd = new Decoder();
compressionRegistry.set(CompressionType.LZ4_FRAME, {
  decode: (bytes) => decompressFrameSync(bytesOf(bytes)),
});
compressionRegistry.set(CompressionType.ZSTD, { decode: (bytes) => zstd.decodeSync(bytesOf(bytes)) });

const DAMAGED = 'this Arrow file is cut short or damaged. Copy it again';
/** A file ends as it starts, and a stream with an empty message. Without that, the batches so far would pass for all. */
const ENDING = /(ARROW1|\xff{4}\0{4})$/;

/** A file's are asked for by number, as the library's own loop never ends where one is of another kind. */
async function* recordBatches(reader: RecordBatchReader): AsyncGenerator<RecordBatch> {
  if (!reader.isFile()) return yield* reader;
  for (let index = 0; index < reader.numRecordBatches; index++) {
    const batch = await reader.readRecordBatch(index);
    if (!batch) throw new Refusal(DAMAGED);
    yield batch;
  }
}

// The library believes any length in a description, and a damaged one would fill the memory.
const { __vector_len: statedLength } = ByteBuffer.prototype;
ByteBuffer.prototype.__vector_len = function (this: ByteBuffer, offset) {
  const length = statedLength.call(this, offset);
  if (length > this.capacity()) throw new Refusal(DAMAGED);
  return length;
};

/** The library would ask for ever for bytes that lie outside the file. */
const bounded = (file: FileHandle): object => ({
  fd: file.fd,
  stat: () => file.stat(),
  close: () => file.close(),
  async read(buffer: Uint8Array, offset: number, length: number, position: number) {
    const result = await file.read(buffer, offset, length, position);
    if (position < 0 || (length > 0 && result.bytesRead === 0)) throw new Refusal(DAMAGED);
    return result;
  },
});

export const importArrow: Importer = async (path, folder, report) => {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const { buffer } = await file.read(Buffer.alloc(8), 0, 8, Math.max(0, size - 8));
    if (!ENDING.test(buffer.toString('latin1'))) throw new Refusal(DAMAGED);
    const source = buffer.includes('ARROW1')
      ? bounded(file)
      : file.createReadStream({ start: 0, autoClose: false, highWaterMark: 2 ** 22 });
    const reader = await (await RecordBatchReader.from(source as typeof file)).open();
    const { fields } = reader.schema;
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

    async function* batches(): AsyncGenerator<Batch> {
      let unpacked = 0;
      for await (const { numRows: rows, data } of recordBatches(reader)) {
        checkExpansion(size, (unpacked += Math.max(data.byteLength, rows)));
        const columns = readable.map(({ leaf, field }) => leaf.read(data.children[field]));
        if (columns.some(({ values, offsets }) => (offsets ? offsets.length - 1 : values.length) !== rows))
          throw new Refusal(DAMAGED);
        yield { rows, columns };
        report({ fraction: Math.min(1, unpacked / size) });
      }
    }
    const { part, rows } = await writePart(folder, info.columns, batches());
    return [{ info: { ...info, entries: rows }, parts: [part] }];
  } catch (error) {
    throw error instanceof Refusal || error instanceof InputError ? error : new Refusal(DAMAGED);
  } finally {
    await file.close();
  }
};
