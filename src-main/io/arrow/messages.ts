// Fetches the record batches of an Arrow file or stream.
import type { FileHandle } from 'node:fs/promises';
import type { AsyncRecordBatchFileReader, Data, RecordBatchReader } from 'apache-arrow';
import { ByteBuffer } from 'flatbuffers';
import type { BatchBuffers } from '../../kernels/buffers.ts';
import { readBytes, readingAhead, type Span } from '../files/read-bytes.ts';
import { isGroupOfRows } from '../parquet/write.ts';
import { findBuffers, type PlainField } from './buffers.ts';
import { unpackingIn } from './codecs.ts';

// The library believes any length in a description, and a damaged one would fill the memory.
const { __vector_len: statedLength } = ByteBuffer.prototype;
ByteBuffer.prototype.__vector_len = function (this: ByteBuffer, offset) {
  const length = statedLength.call(this, offset);
  if (length > this.capacity()) throw new RangeError('A list is longer than its description.');
  return length;
};

export interface Message {
  rows: number;
  /** The columns that are left in the file. */
  buffers?: BatchBuffers;
  /** The others, if any are wanted. */
  data?: Data;
  /** What it was read into. */
  memory: Uint8Array[];
}

/** `plain` fields may be left in the file. `hasOthers` is whether any more are wanted. */
export type Messages = (plain: PlainField[], hasOthers: boolean) => AsyncGenerator<Message>;

/** The part of a file's reader that fetches its messages. */
interface Input {
  position: number;
  read(length: number): Promise<Uint8Array>;
}

/**
 * Takes over a file's reading, and gives its messages once the reader is open. The library's own would take fresh
 * memory for each, wait for each in turn, and ask for ever for bytes that lie outside the file.
 */
export function messagesOfFile(
  reader: AsyncRecordBatchFileReader,
  path: string,
  file: FileHandle,
  size: number,
): Messages {
  const input = (reader as unknown as { _impl: { _handle: Input } })._impl._handle;
  function inFile(position: number, length: number): Span {
    if (position >= 0 && length >= 0 && position + length <= size) return [position, length];
    throw new RangeError('A message lies outside the file.');
  }
  let block = { position: 0, bytes: new Uint8Array() as Uint8Array };
  input.read = async (length) => {
    const [position] = inFile(input.position, length);
    input.position += length;
    const at = position - block.position;
    const isAtHand = at >= 0 && at + length <= block.bytes.length;
    const bytes = isAtHand ? block.bytes.subarray(at, at + length) : await readBytes(file, position, length);
    if (bytes.length < length) throw new RangeError('The file has been cut short.');
    return bytes;
  };

  // They are asked for by number, as the library's own loop never ends where one is of another kind.
  return async function* (plain, hasOthers) {
    const read = readingAhead(file);
    let readsBodies = hasOthers;
    const spanOf = (index: number): Span | undefined => {
      const found = reader.footer?.getRecordBatch(index);
      return found
        ? inFile(found.offset, found.metaDataLength + (readsBodies ? found.bodyLength : 0))
        : undefined;
    };
    for (let index = 0, found; (found = reader.footer?.getRecordBatch(index)); index++) {
      const { offset, metaDataLength, bodyLength } = found;
      const fetch = (): Promise<Buffer> => read(spanOf(index) as Span, spanOf(index + 1));
      let bytes = await fetch();
      const body = inFile(offset + metaDataLength, bodyLength);
      let buffers =
        plain.length > 0 ? findBuffers(path, bytes, body, reader.schema.fields, plain) : undefined;
      if (buffers && !isGroupOfRows(buffers.rows, index + 1 === reader.numRecordBatches)) buffers = undefined;
      if (buffers && !hasOthers) {
        yield { rows: buffers.rows, buffers, memory: [bytes] };
        continue;
      }
      if (!readsBodies) {
        readsBodies = true;
        bytes = await fetch();
      }
      block = { position: offset, bytes };
      const unwanted = buffers?.columns.flatMap(({ values, validity }) => [
        values[0] - offset,
        validity[0] - offset,
      ]);
      const batch = await unpackingIn(bytes, unwanted ?? [], () => reader.readRecordBatch(index));
      if (!batch) throw new RangeError('A message is not a record batch.');
      yield { rows: batch.numRows, buffers, data: batch.data, memory: [bytes] };
    }
  };
}

export const messagesOfStream = (reader: RecordBatchReader): Messages =>
  async function* () {
    for await (const { numRows, data } of reader) yield { rows: numRows, data, memory: [] };
  };
