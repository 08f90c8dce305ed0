import { randomBytes } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { constants } from 'node:zlib';
import { compress, COMPRESSION } from '../compression.ts';
import { CLASSES } from '../classes.ts';
import { MAGIC, WIDE_FILE_VERSION, WIDE_RECORD_VERSION } from '../file.ts';
import { ByteWriter } from './bytes.ts';
import { encodeObject, encodeStreamers, type RootObject } from './objects.ts';
import { FILE_LABEL, keyList, type Label, type Placed, RecordWriter } from './records.ts';

const BEGIN = 100;
const FILE_VERSION = WIDE_FILE_VERSION + 62_400;
const FOLDER_VERSION = WIDE_RECORD_VERSION + 5;
const FOLDER_HEADER_SIZE = 60;
const STREAMER_LABEL = { className: 'TList', name: 'StreamerInfo', title: 'Doubly linked list' };

/** The file's own record spells its name once more, after the key. */
const FILE_NAMES = new ByteWriter().strings(FILE_LABEL.name, FILE_LABEL.title).finish();

interface Folder {
  label: Label;
  position: number;
  /** The bytes of its record that come before its header. */
  nameSize: number;
  keys: Buffer[];
}

/** Every file has the same, and making it takes longer than writing a small tree. */
let streamers: Promise<[stored: Buffer, objectSize: number]> | undefined;

async function storedStreamers(): Promise<[Buffer, number]> {
  const bytes = encodeStreamers(Object.keys(CLASSES));
  return [await compress(bytes, constants.Z_DEFAULT_STRATEGY), bytes.length];
}

const newUuid = (): Buffer => new ByteWriter().integers(2, 1).bytes(randomBytes(16)).finish();

/** The container of a new file: objects in folders. */
export class NewFile extends RecordWriter {
  /** By path, with a slash after each name. */
  private readonly folders = new Map<string, Folder>();

  static async start(handle: FileHandle): Promise<NewFile> {
    const file = new NewFile(handle, BEGIN, BEGIN);
    await file.addFolder('', { ...FILE_LABEL, folder: 0 }, FILE_NAMES);
    return file;
  }

  /** `folderPath` is empty, or ends in a slash. */
  async addObject(object: RootObject & { fName: string; fTitle: string }, folderPath = ''): Promise<void> {
    const { position, keys } = await this.folderAt(folderPath);
    const label = { className: object.className, name: object.fName, title: object.fTitle, folder: position };
    const place = await this.prepare(label, encodeObject(object, this.keySize(label)));
    keys.push((await place()).key);
  }

  async finish(): Promise<void> {
    const layouts = await this.place(STREAMER_LABEL, ...(await (streamers ??= storedStreamers())));
    const lists = new Map<Folder, Placed>();
    for (const folder of this.folders.values())
      lists.set(folder, await this.place({ ...folder.label, folder: folder.position }, keyList(folder.keys)));
    const free = await this.close();

    const uuid = newUuid();
    for (const [{ label, position, nameSize }, list] of lists) {
      const header = new ByteWriter().integers(2, FOLDER_VERSION);
      header.integers(4, this.date, this.date, list.storedSize, nameSize);
      header.integers(8, position, label.folder ?? 0, list.position);
      await this.write(header.bytes(position === BEGIN ? uuid : newUuid()).finish(), position + nameSize);
    }
    const header = new ByteWriter().bytes(Buffer.from(MAGIC)).integers(4, FILE_VERSION, BEGIN);
    header.integers(8, this.end, free.position);
    header.integers(4, free.storedSize, 1, (await this.folderAt('')).nameSize);
    header.integers(1, 8).integers(4, COMPRESSION); // The bytes in a position.
    header.integers(8, layouts.position).integers(4, layouts.storedSize).bytes(uuid);
    await this.write(header.finish(), 0);
  }

  /** Its header is left blank until its keys have been listed. */
  private async addFolder(path: string, label: Label, names: Buffer = Buffer.alloc(0)): Promise<Buffer> {
    const { position, key } = await this.place(
      label,
      Buffer.concat([names, Buffer.alloc(FOLDER_HEADER_SIZE)]),
    );
    this.folders.set(path, { label, position, nameSize: key.length + names.length, keys: [] });
    return key;
  }

  private async folderAt(path: string): Promise<Folder> {
    if (!this.folders.has(path)) {
      const [above, name] = splitPath(path.slice(0, -1));
      const { position, keys } = await this.folderAt(above);
      keys.push(await this.addFolder(path, { className: 'TDirectory', name, title: name, folder: position }));
    }
    return this.folders.get(path) as Folder;
  }
}

/** An object's folder, with its slash, and its name. */
export function splitPath(path: string): [folder: string, name: string] {
  const start = path.lastIndexOf('/') + 1;
  return [path.slice(0, start), path.slice(start)];
}
