// Fetches the record batches of an Arrow file or stream.
import type { FileHandle } from 'node:fs/promises';
import type { AsyncRecordBatchFileReader, Data, RecordBatchReader } from 'apache-arrow';
import { ByteBuffer } from 'flatbuffers';
import type { BatchBuffers } from '../../kernels/buffers.ts';
import { borrow } from '../../numerics/spare-memory.ts';
import { readBytes, readingAhead, type Span } from '../files/read-bytes.ts';
import { findBuffers, type Layout, type PlainField } from './buffers.ts';
import { passOver, unpackingIn } from './codecs.ts';

// The library believes any length in a description, and a damaged one would fill the memory.
const { __vector_len: statedLength } = ByteBuffer.prototype;
ByteBuffer.prototype.__vector_len = function (this: ByteBuffer, offset) {
  const length = statedLength.call(this, offset);
  if (length > this.capacity()) throw new RangeError('A list is longer than its description.');
  return length;
};

const SMALL_BYTES = 2 ** 20;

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
  async function fill(position: number, bytes: Buffer): Promise<Buffer> {
    if ((await readBytes(file, position, bytes.length, bytes)).length === bytes.length) return bytes;
    throw new RangeError('The file has been cut short.');
  }
  let block = { position: 0, bytes: new Uint8Array() as Uint8Array };
  input.read = async (length) => {
    const [position] = inFile(input.position, length);
    input.position += length;
    const at = position - block.position;
    const isAtHand = at >= 0 && at + length <= block.bytes.length;
    return isAtHand ? block.bytes.subarray(at, at + length) : fill(position, borrow(length));
  };

  /** A message, of which the start has been read, without the columns that are left in the file. */
  async function readRest(start: Buffer, offset: number, body: Span, layout?: Layout): Promise<Buffer> {
    const length = body[0] + body[1] - offset;
    const bytes = start.length === length ? start : borrow(length);
    const at = ([position, size]: Span): Buffer =>
      bytes.subarray(position - offset, position - offset + size);
    if (bytes !== start) {
      start.copy(bytes);
      await Promise.all((layout?.others ?? [body]).map((span) => fill(span[0], at(span))));
    }
    for (const { validity, values } of layout?.buffers.packing ? layout.buffers.columns : [])
      for (const span of [validity, values]) if (span[1] > 0) passOver(at(span));
    return bytes;
  }

  /** A small message is read whole, and of a large one only the metadata. */
  function startOf(index: number): Span | undefined {
    const found = reader.footer?.getRecordBatch(index);
    if (!found) return undefined;
    return inFile(
      found.offset,
      found.metaDataLength + (found.bodyLength < SMALL_BYTES ? found.bodyLength : 0),
    );
  }

  // They are asked for by number, as the library's own loop never ends where one is of another kind.
  return async function* (plain, hasOthers) {
    const read = readingAhead(file);
    for (let index = 0, found; (found = reader.footer?.getRecordBatch(index)); index++) {
      const { offset, metaDataLength, bodyLength } = found;
      const start = await read(startOf(index) as Span, startOf(index + 1));
      const [body, isLast] = [
        inFile(offset + metaDataLength, bodyLength),
        index + 1 === reader.numRecordBatches,
      ];
      const layout =
        plain.length > 0 ? findBuffers(path, start, body, reader.schema.fields, plain, isLast) : undefined;
      const buffers = layout?.buffers;
      if (buffers && !hasOthers) {
        yield { rows: buffers.rows, buffers, memory: [start] };
        continue;
      }
      const bytes = await readRest(start, offset, body, layout);
      block = { position: offset, bytes };
      const batch = await unpackingIn(bytes, () => reader.readRecordBatch(index));
      if (!batch) throw new RangeError('A message is not a record batch.');
      yield { rows: batch.numRows, buffers, data: batch.data, memory: [start, bytes] };
    }
  };
}

export const messagesOfStream = (reader: RecordBatchReader): Messages =>
  async function* () {
    for await (const { numRows, data } of reader) yield { rows: numRows, data, memory: [] };
  };
