// What a file's footer says of its columns. DuckDB's own listing takes longer than unpacking small row groups does.
// Field IDs and constants are those of parquet.thrift.
import { open } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { sum } from 'd3-array';
import type { ColumnInfo, ValueType } from '../../contract/sources.ts';
import { CODECS, type ColumnChunk, type ParquetColumn } from '../../kernels/stored.ts';
import { getOrInsert } from '../../numerics/memo.ts';
import { readBytes } from '../files/read-bytes.ts';
import type { Part } from './parts.ts';
import { type Decoded, ThriftReader } from './thrift.ts';

const [SCHEMA, ROW_GROUPS] = [2, 4];
const [OPTIONAL, REPEATED] = [1, 2];
/** The footer's length and a mark end the file. */
const TAIL_BYTES = 8;
/** The event loop gets a turn after this much of a footer. */
const SLICE_BYTES = 2 ** 18;

export const PHYSICAL_TYPES: Record<ValueType, number> = {
  bool: 0,
  int32: 1,
  int64: 2,
  uint64: 2,
  float32: 4,
  float64: 5,
  text: 6,
};

interface Field {
  /** As written. DuckDB's own names for `pt` and `Pt` are `pt` and `Pt_1`. */
  name: string;
  /** Only where each row has one value at most. */
  physicalType?: number;
  isOptional: boolean;
  /** The chunks of each column within it. */
  leaves: ColumnChunk[][];
}

export interface Footer {
  rows: number;
  /** The top level of the schema. */
  fields: Field[];
}

const isCount = (number: number): boolean => Number.isSafeInteger(number) && number >= 0;

async function footerBytes(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const end = (await file.stat()).size - TAIL_BYTES;
    const length = (await readBytes(file, end, TAIL_BYTES)).readUInt32LE();
    if (length > end) throw new RangeError('The footer is longer than the file.');
    return await readBytes(file, end - length, length);
  } finally {
    await file.close();
  }
}

/** The elements are a tree in depth-first order. */
function fieldsOf(reader: ThriftReader, [, ...elements]: Decoded): Field[] {
  const fields: Field[] = [];
  let nested = 0;
  for (const { 1: type, 3: repetition, 4: name, 5: children = 0 } of elements as number[][]) {
    if (nested === 0) {
      const physicalType = children === 0 && repetition !== REPEATED ? type : undefined;
      fields.push({
        name: reader.textAt(name),
        physicalType,
        isOptional: repetition === OPTIONAL,
        leaves: [],
      });
    } else nested--;
    nested += children;
    if (children === 0) fields[fields.length - 1].leaves.push([]);
  }
  return fields;
}

/** Some writers give 0 for the start of a dictionary that is not there. */
function chunkOf({ 4: codec, 5: values, 7: bytes, 9: data, 11: dictionary }: number[]): ColumnChunk {
  return { start: Math.min(dictionary || data, data), bytes, values, codec };
}

export async function readFooter(path: string): Promise<Footer> {
  const reader = new ThriftReader(await footerBytes(path));
  const footer: Footer = { rows: 0, fields: [] };
  for (const [id, type] of reader.fields()) {
    if (id !== ROW_GROUPS) {
      const value = reader.field(type);
      if (id === SCHEMA) footer.fields = fieldsOf(reader, value as Decoded);
      continue;
    }
    const leaves = footer.fields.flatMap((field) => field.leaves);
    for (let [left] = reader.listHeader(), paused = 0; left > 0; left--) {
      const group = reader.struct();
      const chunks = group[1] as number[][][];
      footer.rows += group[3] as number;
      for (const [leaf, { 3: metadata = [] }] of chunks.entries()) {
        const chunk = chunkOf(metadata);
        if (!(chunk.values > 0)) continue;
        if (![chunk.start, chunk.bytes, chunk.values].every(isCount))
          throw new RangeError('A column lies outside the file.');
        // Chunks are matched to the schema by their order alone.
        if (chunks.length === leaves.length) leaves[leaf].push(chunk);
      }
      if (reader.at - paused > SLICE_BYTES) paused = await setImmediate(reader.at);
    }
  }
  if (!isCount(footer.rows)) throw new RangeError('The number of rows is impossible.');
  return footer;
}

/** Gives null for a column that only DuckDB can read. */
type ColumnFinder = (column: ColumnInfo) => ParquetColumn | null;

const finders = new WeakMap<Part, Promise<ColumnFinder>>();

async function readFinder({ path, columns }: Part, entries: number): Promise<ColumnFinder> {
  // Damage is left for DuckDB to report.
  const footer = await readFooter(path).catch(() => null);
  const fields = new Map(columns.map(({ name, field }) => [name, footer?.fields.at(field)]));
  return ({ name, type }) => {
    const field = fields.get(name);
    // A column that is held as another type, such as a decimal, needs converting.
    if (field?.physicalType !== PHYSICAL_TYPES[type]) return null;
    const [chunks] = field.leaves;
    const isKnown = chunks.every(({ codec }) => CODECS.includes(codec));
    if (!isKnown || sum(chunks, ({ values }) => values) !== entries) return null;
    return { path, type, isOptional: field.isOptional, chunks };
  };
}

/** Finds the columns of plain numbers in a part of that many entries. */
export const columnFinder = (part: Part, entries: number): Promise<ColumnFinder> =>
  getOrInsert(finders, part, () => readFinder(part, entries));
