import { decompress } from '../compression.ts';
import { verify } from '../cursor.ts';
import type { RootFile } from '../file.ts';
import { ObjectCursor, type Members } from './object-cursor.ts';

/** TVirtualStreamerInfo's codes for the kinds of member. Those below `fixedArray` are numbers. */
export const Code = {
  char: 1,
  short: 2,
  int: 3,
  long: 4,
  float: 5,
  counter: 6,
  charStar: 7,
  double: 8,
  double32: 9,
  uchar: 11,
  ushort: 12,
  uint: 13,
  ulong: 14,
  bits: 15,
  long64: 16,
  ulong64: 17,
  bool: 18,
  float16: 19,
  /** Added to a number's code. */
  fixedArray: 20,
  /** Added to a number's code. */
  countedArray: 40,
  object: 61,
  any: 62,
  inlinePointer: 63,
  pointer: 64,
  string: 65,
} as const;

/** A base class or data member, as a TStreamerElement describes it. */
export interface Element {
  name: string;
  /** The comment in the class's source, which also gives the range of a Double32_t. */
  title?: string;
  isBase?: boolean;
  code: number;
  typeName: string;
  arrayLength?: number;
  /** Of a fixed array. */
  dimensions?: number[];
  /** The member that holds the length of a counted array. */
  countName?: string;
}

export interface ClassLayout {
  version: number;
  checksum: number;
  elements: Element[];
}

/** Each class's layouts, one for each version in the file. */
export type Streamers = Map<string, ClassLayout[]>;

export function findLayout(
  streamers: Streamers,
  className: string,
  { version, checksum }: { version: number; checksum?: number },
): ClassLayout | undefined {
  const layouts = streamers.get(className);
  return layouts?.find((one) => one.checksum === checksum) ?? layouts?.find((one) => one.version === version);
}

/** The classes that describe all the others have layouts that a reader must know beforehand. */
class StreamerCursor extends ObjectCursor {
  protected override readClass(className: string, into: Members): boolean {
    if (className === 'TStreamerInfo') [into.name, into.layout] = this.layout();
    else if (className === 'TObjArray') into.items = this.collection(className);
    else if (className.startsWith('TStreamer')) into.element = this.element(className);
    else return false;
    return true;
  }

  private layout(): [name: string, ClassLayout] {
    return this.versioned(() => {
      const [{ fName: name }, checksum, version] = [this.named(), this.uint32(), this.int32()];
      const items = (this.objectPointer()?.items ?? []) as (Members | null)[];
      const elements = items.map((item) => item?.element as Element);
      verify(elements.every(Boolean), 'a class lacks a member');
      return [name, { version, checksum, elements }];
    });
  }

  private element(className: string): Element {
    return this.versioned(({ end }) => {
      const element =
        className === 'TStreamerSTLstring' ? this.element('TStreamerSTL') : this.commonPart(className);
      if (className === 'TStreamerBasicPointer') {
        this.skip(4);
        element.countName = this.string();
      }
      this.skip(end - this.position);
      return element;
    });
  }

  private commonPart(className: string): Element {
    return this.versioned(({ version, end }) => {
      const { fName: name, fTitle: title } = this.named();
      const code = this.int32();
      this.skip(4);
      const arrayLength = this.uint32();
      const rank = this.uint32();
      const lengths = this.bytes(4 * (version === 1 ? this.uint32() : 5));
      const dimensions = Array.from({ length: Math.min(rank, lengths.length / 4) }, (_, at) =>
        lengths.readUInt32BE(4 * at),
      );
      const typeName = this.string();
      this.skip(end - this.position);
      const isOldBool = code === Code.uchar && /^(bool|Bool_t)$/.test(typeName);
      const isBase = className === 'TStreamerBase';
      return { name, title, isBase, code: isOldBool ? Code.bool : code, typeName, arrayLength, dimensions };
    });
  }
}

/** The files of one production nearly always have the same layouts, which take longer to read than a small tree. */
let last: { headerSize: number; stored: Buffer; streamers: Streamers } | undefined;

export async function readStreamers(file: RootFile): Promise<Streamers> {
  const { key, stored } = await file.record(file.streamers.position, file.streamers.size);
  if (last?.headerSize === key.headerSize && last.stored.equals(stored)) return last.streamers;
  const bytes = await decompress(Buffer.from(stored), key.objectSize);
  const streamers: Streamers = new Map();
  for (const item of new StreamerCursor(bytes, key.headerSize).collection('TList')) {
    const { name, layout } = (item ?? {}) as { name: string; layout?: ClassLayout };
    if (layout && !streamers.get(name)?.push(layout)) streamers.set(name, [layout]);
  }
  last = { headerSize: key.headerSize, stored, streamers };
  return streamers;
}
