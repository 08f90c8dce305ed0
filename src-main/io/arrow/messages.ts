// Fetches the record batches of an Arrow file or stream.
import type { FileHandle } from 'node:fs/promises';
import {
  type AsyncRecordBatchFileReader,
  type Data,
  type DataType,
  Field,
  MessageHeader,
  MessageReader,
  type RecordBatch,
  type RecordBatchReader,
  type Schema,
} from 'apache-arrow';
import { difference } from 'd3-array';
import { ByteBuffer } from 'flatbuffers';
import type { BatchBuffers } from '../../kernels/buffers.ts';
import { borrow } from '../../numerics/spare-memory.ts';
import { readBytes, readingAhead } from '../files/read-bytes.ts';
import type { Span } from '../../numerics/slices.ts';
import { checkCounts, findBuffers, type Header, type PlainField } from './buffers.ts';
import { unpackingIn } from './codecs.ts';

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
  /** The others, by their fields' numbers. */
  fields: Data[];
  /** What it was read into. */
  memory: Uint8Array[];
}

/** `plain` fields may be left in the file. `hasOthers` is whether any more are wanted. */
export type Messages = (plain: PlainField[], hasOthers: boolean) => AsyncGenerator<Message>;

type Loader = (this: Internals, header: Header, body: unknown, columns: (Field | DataType)[]) => Data[];

/** What a reader keeps to itself. */
interface Internals {
  _handle: { position: number; read(length: number): Promise<Uint8Array> };
  schema: Schema;
  _loadRecordBatch(header: Header, body: Uint8Array): RecordBatch;
  _loadVectors: Loader;
  _loadCompressedVectors: Loader;
}

/** From now on it checks each batch, of records or of a dictionary, before it loads it. */
function checkedInternals(reader: RecordBatchReader): Internals {
  const internals = (reader as unknown as { _impl: Internals })._impl;
  for (const name of ['_loadVectors', '_loadCompressedVectors'] as const) {
    const load = internals[name];
    internals[name] = function (header, body, columns) {
      checkCounts(
        header,
        columns.map((column) => (column instanceof Field ? column.type : column)),
      );
      return load.call(this, header, body, columns);
    };
  }
  return internals;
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
  const whole = checkedInternals(reader);
  function inFile(position: number, length: number): Span {
    if (position >= 0 && length >= 0 && position + length <= size) return [position, length];
    throw new RangeError('A message lies outside the file.');
  }
  async function fill(position: number, bytes: Buffer): Promise<Buffer> {
    if ((await readBytes(file, position, bytes.length, bytes)).length === bytes.length) return bytes;
    throw new RangeError('The file has been cut short.');
  }
  const input = whole._handle;
  input.read = async (length) => {
    const [position] = inFile(input.position, length);
    input.position += length;
    return fill(position, borrow(length));
  };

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
    const [read, { schema }] = [readingAhead(file), whole];
    const others = [
      ...difference(
        schema.fields.keys(),
        plain.map(({ field }) => field),
      ),
    ];
    const withoutPlain: Internals = Object.create(whole, { schema: { value: schema.selectAt(others) } });
    for (let index = 0, found; (found = reader.footer?.getRecordBatch(index)); index++) {
      const start = await read(startOf(index) as Span, startOf(index + 1));
      const header = new MessageReader(start).readMessage(MessageHeader.RecordBatch)?.header();
      if (!header) throw new RangeError('A message is not a record batch.');
      const span = inFile(found.offset + found.metaDataLength, found.bodyLength);
      const isLast = index + 1 === reader.numRecordBatches;
      const layout =
        plain.length > 0 ? findBuffers(path, header, span, schema.fields, plain, isLast) : undefined;
      const message: Message = { rows: header.length, buffers: layout?.buffers, fields: [], memory: [start] };
      if (!layout || hasOthers) {
        let body = start.subarray(found.metaDataLength);
        if (body.length < span[1]) {
          message.memory.push((body = borrow(span[1])));
          const stretches = layout?.stretches ?? [[0, span[1]]];
          await Promise.all(
            stretches.map(([at, length]) => fill(span[0] + at, body.subarray(at, at + length))),
          );
        }
        const loader = layout ? withoutPlain : whole;
        const { data } = await unpackingIn(() => loader._loadRecordBatch(layout?.rest ?? header, body));
        data.children.forEach((child, at) => (message.fields[layout ? others[at] : at] = child));
      }
      yield message;
    }
  };
}

export const messagesOfStream = (reader: RecordBatchReader): Messages =>
  async function* () {
    checkedInternals(reader);
    for await (const { numRows, data } of reader) yield { rows: numRows, fields: data.children, memory: [] };
  };
