import { randomBytes } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { constants } from 'node:zlib';
import { compress, COMPRESSION } from '../compression.ts';
import { MAGIC, WIDE_FILE_VERSION, WIDE_RECORD_VERSION } from '../file.ts';
import { ByteWriter } from './bytes.ts';
import { encodeObject, encodeStreamers, type RootObject } from './objects.ts';

const BEGIN = 100;
// Positions always take eight bytes, which these versions announce, so that nothing changes at 2 GB.
const FILE_VERSION = WIDE_FILE_VERSION + 62_400;
const [KEY_VERSION, FOLDER_VERSION, FREE_SPACE_VERSION] = [4, 5, 1].map((own) => WIDE_RECORD_VERSION + own);
const LAST_POSITION = 2 ** 52;

export interface Label {
  className: string;
  name: string;
  title: string;
  /** What a basket adds to its key. */
  extension?: Buffer;
}

export interface Placed {
  position: number;
  key: Buffer;
  storedSize: number;
}

/** TDatime: local time, from 1995. */
function packDate(date: Date): number {
  const day = ((date.getFullYear() - 1995) << 26) | ((date.getMonth() + 1) << 22) | (date.getDate() << 17);
  return day | (date.getHours() << 12) | (date.getMinutes() << 6) | date.getSeconds();
}

/** The container of a new file: records under keys, in one folder. */
export class RecordWriter {
  private readonly date = packDate(new Date());
  private readonly uuid = new ByteWriter().integers(2, 1).bytes(randomBytes(16)).finish();
  private readonly label: Label = { className: 'TFile', name: 'separatrix.root', title: '' };
  private readonly listed: Buffer[] = [];
  private end = BEGIN + this.keySize(this.label) + this.folder(0, 0).length;

  constructor(private readonly handle: FileHandle) {}

  keySize(label: Label): number {
    return this.key(label, 0, 0, 0, 0).length;
  }

  /** Compresses at once, and takes its place in the file only when the returned function is called. */
  async prepare(label: Label, bytes: Buffer): Promise<() => Promise<Placed>> {
    const isBasket = label.className === 'TBasket';
    const stored = await compress(bytes, isBasket ? constants.Z_RLE : constants.Z_DEFAULT_STRATEGY);
    return () => this.place(label, stored, bytes.length);
  }

  async addObject(object: RootObject & { fName: string; fTitle: string }): Promise<void> {
    const label = { className: object.className, name: object.fName, title: object.fTitle };
    const place = await this.prepare(label, encodeObject(object, this.keySize(label)));
    this.listed.push((await place()).key);
  }

  async finish(): Promise<void> {
    const streamerLabel = { className: 'TList', name: 'StreamerInfo', title: 'Doubly linked list' };
    const streamers = await (await this.prepare(streamerLabel, encodeStreamers()))();
    const list = new ByteWriter().integers(4, this.listed.length).bytes(Buffer.concat(this.listed));
    const keys = await this.place(this.label, list.finish());
    const freeSpace = (start: number): Buffer =>
      new ByteWriter().integers(2, FREE_SPACE_VERSION).integers(8, start, LAST_POSITION).finish();
    const end = this.end + this.keySize(this.label) + freeSpace(0).length;
    const free = await this.place(this.label, freeSpace(end));

    const header = new ByteWriter().bytes(Buffer.from(MAGIC)).integers(4, FILE_VERSION, BEGIN);
    header.integers(8, end, free.position).integers(4, free.storedSize, 1, this.nameSize());
    header.integers(1, 8).integers(4, COMPRESSION); // The bytes in a position.
    header.integers(8, streamers.position).integers(4, streamers.storedSize).bytes(this.uuid);
    header.bytes(Buffer.alloc(BEGIN - header.length));
    const folder = this.folder(keys.position, keys.storedSize);
    header.bytes(this.key(this.label, BEGIN, this.keySize(this.label), folder.length, folder.length));
    await this.write(header.bytes(folder).finish(), 0);
  }

  private async place(label: Label, stored: Buffer, objectSize = stored.length): Promise<Placed> {
    const position = this.end;
    const key = this.key(label, position, this.keySize(label), stored.length, objectSize);
    this.end += key.length + stored.length;
    await this.write(key, position);
    await this.write(stored, position + key.length);
    return { position, key, storedSize: key.length + stored.length };
  }

  private async write(bytes: Buffer, position: number): Promise<void> {
    for (let done = 0; done < bytes.length;)
      done += (await this.handle.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }

  private key(
    label: Label,
    position: number,
    keySize: number,
    storedSize: number,
    objectSize: number,
  ): Buffer {
    const key = new ByteWriter().integers(4, keySize + storedSize).integers(2, KEY_VERSION);
    key.integers(4, objectSize, this.date).integers(2, keySize, 1); // The cycle.
    key
      .integers(8, position, position === BEGIN ? 0 : BEGIN)
      .strings(label.className, label.name, label.title);
    return key.bytes(label.extension ?? Buffer.alloc(0)).finish();
  }

  private nameSize(): number {
    return this.keySize(this.label) + new ByteWriter().strings(this.label.name, this.label.title).length;
  }

  private folder(keysPosition: number, keysSize: number): Buffer {
    const folder = new ByteWriter().strings(this.label.name, this.label.title).integers(2, FOLDER_VERSION);
    folder.integers(4, this.date, this.date, keysSize, this.nameSize());
    return folder.integers(8, BEGIN, 0, keysPosition).bytes(this.uuid).finish();
  }
}
