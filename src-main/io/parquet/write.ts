// Writes plain, uncompressed Parquet, whose pages are the decoded arrays themselves. Field IDs and constants are those
// of parquet.thrift. docs/development/architecture.md says why DuckDB does not write it.
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { join } from 'node:path';
import { fileError } from '../../contract/errors.ts';
import type { ColumnInfo, ValueType } from '../../contract/sources.ts';
import {
  type BatchBuffers,
  lotsAtOnce,
  PAGE_ROWS,
  type PagePlace,
  roomForPages,
  writePages,
} from '../../kernels/buffers.ts';
import { onceForEach } from '../../numerics/memo.ts';
import { giveBack } from '../../numerics/spare-memory.ts';
import type { Batches } from '../batch.ts';
import { PHYSICAL_TYPES } from './footer.ts';
import { dataPage, type Page, PLAIN, RLE } from './page.ts';
import { type PageIndex, pageIndexPath, type Part } from './parts.ts';
import { type Encoded, i32, i64, list, struct, text } from './thrift.ts';

/** DuckDB gives each row group to one thread. A group is held in memory until it is full. */
const GROUP_ROWS = PAGE_ROWS;
const GROUP_BYTES = 128 * 2 ** 20;
/** A group of this size ends with its batch, which is then written while it is still in the processor's cache. */
const [ENOUGH_ROWS, ENOUGH_BYTES] = [2 ** 15, 2 ** 22];

/** Whether a batch of this many rows is worth row groups of its own. */
export const fillsGroup = (rows: number): boolean => rows >= ENOUGH_ROWS / 2;

const MAGIC = Buffer.from('PAR1');
const [REQUIRED, OPTIONAL, REPEATED] = [0, 1, 2].map(i32);
const UNCOMPRESSED = i32(0);
const NO_OFFSET = i64(0);
const LIST = i32(3);
const ENCODINGS = list([PLAIN, RLE]);

const CONVERTED_TYPES: Partial<Record<ValueType, Encoded>> = { uint64: i32(14), text: i32(0) };

interface RowGroup {
  rows: number;
  bytes: number;
  /** For each column. */
  pages: Page[][];
  /** The columns whose pages the kernel makes, for a whole batch at once, and which page of each is this group's. */
  inFile?: { buffers: BatchBuffers; page: number };
  /** By its pages, and by the batches that end in it. */
  borrowed: ArrayBufferView[][];
}

async function* rowGroups(columns: readonly ColumnInfo[], batches: Batches): AsyncGenerator<RowGroup> {
  const empty = (): RowGroup => ({ rows: 0, bytes: 0, pages: columns.map(() => []), borrowed: [] });
  let group = empty();
  for await (const batch of batches) {
    const { buffers } = batch;
    if (buffers && group.rows > 0) {
      yield group;
      group = empty();
    }
    const inFile = new Set(buffers?.columns.map(({ column }) => column));
    for (let begin = 0; begin < batch.rows;) {
      const end = Math.min(batch.rows, begin + GROUP_ROWS - group.rows);
      group.inFile = buffers && { buffers, page: begin / GROUP_ROWS };
      for (const [index, { type }] of columns.entries()) {
        if (inFile.has(index)) continue;
        const page = dataPage(type, batch.columns[index], begin, end);
        group.pages[index].push(page);
        group.bytes += page.bytes;
        if (page.borrowed) group.borrowed.push(page.borrowed);
      }
      group.rows += end - begin;
      begin = end;
      if (end === batch.rows) group.borrowed.push(batch.borrowed ?? []);
      const isEnough = buffers || (group.rows >= ENOUGH_ROWS && group.bytes >= ENOUGH_BYTES);
      if (!isEnough && group.rows < GROUP_ROWS && group.bytes < GROUP_BYTES) continue;
      yield group;
      group = empty();
    }
  }
  if (group.rows > 0) yield group;
}

function schemaElements({ name, type, list: isList }: ColumnInfo): Encoded[] {
  const [physical, converted] = [i32(PHYSICAL_TYPES[type]), CONVERTED_TYPES[type]];
  const leaf = struct({ 1: physical, 3: OPTIONAL, 4: text(isList ? 'element' : name), 6: converted });
  if (!isList) return [leaf];
  return [
    struct({ 3: REQUIRED, 4: text(name), 5: i32(1), 6: LIST }),
    struct({ 3: REPEATED, 4: text('list'), 5: i32(1) }),
    leaf,
  ];
}

const pathOf = ({ name, list: isList }: ColumnInfo): Encoded =>
  list((isList ? [name, 'list', 'element'] : [name]).map(text));

/** A column's pages in one group, which lie end to end. */
type Chunk = PagePlace[];

interface Written {
  group: RowGroup;
  chunks: Chunk[];
}

function groupMetadata(
  columns: readonly ColumnInfo[],
  paths: Encoded[],
  rows: number,
  written: Chunk[],
): Encoded {
  let total = 0;
  const chunks = written.map((pages, index) => {
    const [{ start }, { end }] = [pages[0], pages[pages.length - 1]];
    const [size, slots] = [i64(end - start), pages.reduce((sum, page) => sum + page.slots, 0)];
    total += end - start;
    const metadata = struct({
      1: i32(PHYSICAL_TYPES[columns[index].type]),
      2: ENCODINGS,
      3: paths[index],
      4: UNCOMPRESSED,
      5: i64(slots),
      6: size,
      7: size,
      9: i64(start),
    });
    return struct({ 2: NO_OFFSET, 3: metadata });
  });
  const { type, bytes } = struct({ 1: list(chunks), 2: i64(total), 3: i64(rows) });
  // Until it is copied, a joined string keeps all its pieces, which take many times the memory.
  return { type, bytes: Buffer.from(bytes, 'latin1').toString('latin1') };
}

function footer(columns: readonly ColumnInfo[], rows: number, groups: Encoded[]): Uint8Array {
  const root = struct({ 4: text('schema'), 5: i32(columns.length) });
  const { bytes } = struct({
    1: i32(1),
    2: list([root, ...columns.flatMap(schemaElements)]),
    3: i64(rows),
    4: list(groups),
    6: text('Separatrix'),
  });
  const length = Buffer.alloc(4);
  length.writeUInt32LE(bytes.length);
  return Buffer.concat([Buffer.from(bytes, 'latin1'), length, MAGIC]);
}

async function writeAt(file: FileHandle, position: number, pieces: Uint8Array[]): Promise<void> {
  const { bytesWritten } = await file.writev(pieces, position);
  // A disk that fills up cuts a write short, and only the next one says why.
  if (bytesWritten < pieces.reduce((sum, { length }) => sum + length, 0))
    await writeAt(file, position + bytesWritten, [Buffer.concat(pieces).subarray(bytesWritten)]);
}

/**
 * Writes NaN as NULL, and returns the number of rows. It gives back the batches' borrowed memory, and notes in `index`
 * where each page's values lie.
 */
export async function writeParquet(
  path: string,
  columns: readonly ColumnInfo[],
  batches: Batches,
  index?: PageIndex,
): Promise<number> {
  const file = await open(path, 'w');
  const paths = columns.map(pathOf);
  const groups: Encoded[] = [];
  let [rows, end] = [0, MAGIC.length];

  const writeBuffers = onceForEach((buffers: BatchBuffers) => {
    const start = end;
    end += roomForPages(buffers);
    return writePages(buffers, path, start);
  });

  /** It takes its room in the file before it first waits. */
  async function write(group: RowGroup): Promise<Written> {
    const { pages, inFile } = group;
    const start = end;
    const pieces: Uint8Array[] = [];
    const chunks = pages.map((own): Chunk =>
      own.map(({ pieces: [head, values], bytes, slots, missing }) => {
        pieces.push(head, values);
        return {
          start: end,
          valuesStart: end + head.length,
          end: (end += bytes),
          slots,
          present: slots - missing,
        };
      }),
    );
    const [places] = await Promise.all([
      inFile ? writeBuffers(inFile.buffers) : [],
      writeAt(file, start, pieces),
    ]);
    inFile?.buffers.columns.forEach(({ column }, at) => chunks[column].push(places[at][inFile.page]));
    return { group, chunks };
  }

  /** Groups come here in order, so a batch's memory is given back only once all of it has been written. */
  function record({ group, chunks }: Written): void {
    group.borrowed.flat().forEach(giveBack);
    groups.push(groupMetadata(columns, paths, group.rows, chunks));
    rows += group.rows;
    for (const [column, pages] of chunks.entries())
      for (const { valuesStart, slots, present } of pages)
        index?.[column].pages.push(valuesStart, slots, present);
  }

  // One group is written while the next is decoded. Where the kernel does both, it works on several.
  const writing: Promise<Written>[] = [];
  const takeAllBut = (count: number): Promise<Written[]> =>
    Promise.all(writing.splice(0, writing.length - count));
  try {
    await writeAt(file, 0, [MAGIC]);
    for await (const group of rowGroups(columns, batches)) {
      const ended = await takeAllBut(group.inFile ? lotsAtOnce() - 1 : 0);
      writing.push(write(group));
      writing[writing.length - 1].catch(() => undefined); // It is awaited later.
      ended.forEach(record);
    }
    (await takeAllBut(0)).forEach(record);
    await writeAt(file, end, [footer(columns, rows, groups)]);
    return rows;
  } finally {
    await Promise.allSettled(writing);
    await file.close();
  }
}

/** Writes a new part, and beside it the index by which its pages are read without DuckDB. */
export async function writePart(
  folder: string,
  columns: readonly ColumnInfo[],
  batches: Batches,
): Promise<{ part: Part; rows: number }> {
  const path = join(folder, `${randomUUID()}.parquet`);
  const index: PageIndex = columns.map(({ type }) => ({ type, pages: [] }));
  try {
    const rows = await writeParquet(path, columns, batches, index);
    writeFileSync(pageIndexPath(path), JSON.stringify(index));
    const places = columns.map(({ name }, field) => ({ name, field }));
    return { part: { path, inPlace: false, fields: columns.length, columns: places }, rows };
  } catch (error) {
    // Any other failure is the source's.
    const { path: failed, syscall } = error as NodeJS.ErrnoException;
    const ours = failed?.startsWith(path) || syscall === 'write';
    throw ours ? fileError(error, `Cannot store events in ${folder}`) : error;
  }
}
