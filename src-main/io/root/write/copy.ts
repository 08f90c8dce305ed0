// A copy is made byte for byte, and then updated as ROOT itself would: new records at the end, and new lists of them.
import { chmod, constants as files, copyFile, open, stat } from 'node:fs/promises';
import { constants } from 'node:zlib';
import { InputError } from '../../../contract/errors.ts';
import { getOrInsert } from '../../../numerics/memo.ts';
import type { Table } from '../../batch.ts';
import { Refusal } from '../../refusal.ts';
import { CLASSES } from '../classes.ts';
import { compress, decompress } from '../compression.ts';
import { type Key, RootFile, WIDE_FILE_VERSION, WIDE_RECORD_VERSION } from '../file.ts';
import { findLayout, readStreamers, type Streamers } from '../tree/streamers.ts';
import { ByteWriter } from './bytes.ts';
import { splitPath } from './new-file.ts';
import { FILE_LABEL, keyList, type Placed, RecordWriter } from './records.ts';
import { withBranches, withLayouts } from './splice.ts';
import { writeBranches } from './tree.ts';

const OWNER_WRITES = 0o200;
/** Past this ROOT takes eight bytes for a position. */
const LAST_NARROW_POSITION = 2e9;
const BRANCH_CLASSES = ['TObject', 'TNamed', 'TAttFill', 'ROOT::TIOFeatures', 'TBranch', 'TLeaf'];
/** Where these lie in a key. */
const [OBJECT_SIZE_AT, KEY_POSITION_AT] = [6, 18];

/** A record's references count from the start of its key, so no key can be widened. */
function encodePositions(wide: boolean, ...positions: number[]): Buffer {
  if (!wide && Math.max(...positions) > LAST_NARROW_POSITION)
    throw new Refusal('it would pass 2 GB, and a part of it was written for a smaller file');
  return new ByteWriter().integers(wide ? 8 : 4, ...positions).finish();
}

/** Adds a record under a copy of the key that it had. */
async function rewrite(writer: RecordWriter, formerKey: Buffer, bytes: Buffer): Promise<Placed> {
  const stored = await compress(bytes, constants.Z_DEFAULT_STRATEGY);
  const key = Buffer.from(formerKey);
  key.writeInt32BE(key.length + stored.length);
  key.writeInt32BE(bytes.length, OBJECT_SIZE_AT);
  key.set(encodePositions(key.readUInt16BE(4) > WIDE_RECORD_VERSION, writer.end), KEY_POSITION_AT);
  return writer.append(key, stored);
}

/** Lists a folder's keys again, with those at some positions replaced. */
async function relist(
  file: RootFile,
  writer: RecordWriter,
  folder: number,
  replaced: Map<number, Buffer>,
): Promise<void> {
  const keys = file.keysIn(folder).map(({ key, bytes }) => replaced.get(key.position) ?? bytes);
  const list = await writer.place(FILE_LABEL, keyList(keys));
  const wide = file.read(folder, 2).readUInt16BE() > WIDE_RECORD_VERSION;
  await writer.write(new ByteWriter().integers(4, list.storedSize).finish(), folder + 10);
  await writer.write(encodePositions(wide, list.position), folder + (wide ? 34 : 26));
}

/** Gives the record of the class layouts, which is new if the file's own lacked some. */
async function describeClasses(
  file: RootFile,
  writer: RecordWriter,
  streamers: Streamers,
  classNames: Set<string>,
): Promise<Omit<Placed, 'key'>> {
  const { position, size } = file.streamers;
  const lacking = [...classNames].filter((name) => !findLayout(streamers, name, CLASSES[name]));
  if (lacking.length === 0) return { position, storedSize: size };
  const { key, cursor, stored } = await file.record(position, size);
  const bytes = withLayouts(await decompress(stored, key.objectSize), lacking);
  return rewrite(writer, cursor.buffer.subarray(0, key.headerSize), bytes);
}

async function addBranches(
  file: RootFile,
  writer: RecordWriter,
  header: Buffer,
  tables: Table[],
): Promise<void> {
  const [contents, streamers] = [file.contents(), await readStreamers(file)];
  const byFolder = new Map<number, Map<number, Buffer>>();
  const classNames = new Set(BRANCH_CLASSES);
  for (const table of tables) {
    const [folderPath, name] = splitPath(table.name);
    const listed = contents.get(table.name) as Key;
    if (listed.className.includes('RNTuple')) throw new Refusal(`${table.name} is an RNTuple, not a TTree`);
    const { branches } = await writeBranches(writer, { ...table, name });
    for (const { leaf } of branches) classNames.add(leaf.className);
    const { key, bytes } = await file.object(listed);
    const record = withBranches({ ...key, className: listed.className }, bytes, streamers, branches);
    const placed = await rewrite(writer, file.read(listed.position, key.headerSize), record);
    getOrInsert(byFolder, file.folderAt(folderPath), () => new Map()).set(listed.position, placed.key);
  }
  for (const [folder, replaced] of byFolder) await relist(file, writer, folder, replaced);
  const layouts = await describeClasses(file, writer, streamers, classNames);
  const free = await writer.close();

  const wide = header.readInt32BE(4) >= WIDE_FILE_VERSION;
  const ends = new ByteWriter().bytes(encodePositions(wide, writer.end, free.position));
  await writer.write(ends.integers(4, free.storedSize, 1).finish(), 12);
  const described = new ByteWriter().bytes(encodePositions(wide, layouts.position));
  await writer.write(described.integers(4, layouts.storedSize).finish(), wide ? 45 : 37);
}

/** Copies a ROOT file whole, and adds each table's columns to the tree at its name. It is not atomic. */
export async function copyWithBranches(original: string, path: string, tables: Table[]): Promise<void> {
  await copyFile(original, path, files.COPYFILE_FICLONE);
  const { mode, size } = await stat(path);
  // A copy takes its original's permissions, and productions are often read-only.
  if ((mode & OWNER_WRITES) === 0) await chmod(path, mode | OWNER_WRITES);
  const handle = await open(path, 'r+');
  try {
    const file = new RootFile(handle, size);
    const header = file.read(0, 12);
    await addBranches(file, new RecordWriter(handle, header.readUInt32BE(8), size), header, tables);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new InputError(
      `Cannot add branches to a copy of ${original}: ${error.message}. Write a friend instead.`,
    );
  } finally {
    await handle.close();
  }
}
