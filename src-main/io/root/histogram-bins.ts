// The bins of a one-dimensional histogram, and their labels.
import { verify } from './cursor.ts';
import type { Key, RootFile } from './file.ts';
import { ObjectCursor } from './tree/object-cursor.ts';

export interface Bin {
  label?: string;
  content: number;
}

/** By class, the width of a bin and how to read it. */
const CONTENTS: Record<string, [width: number, read: (bytes: Buffer) => number] | undefined> = {
  TH1D: [8, (bytes) => bytes.readDoubleBE()],
  TH1F: [4, (bytes) => bytes.readFloatBE()],
  TH1L: [8, (bytes) => Number(bytes.readBigInt64BE())],
  TH1I: [4, (bytes) => bytes.readInt32BE()],
  TH1S: [2, (bytes) => bytes.readInt16BE()],
};
/** ROOT 4 and all since write this version of TAxis, or a later one. */
const MIN_AXIS_VERSION = 8;

export const isHistogram = ({ className }: Key): boolean => Object.hasOwn(CONTENTS, className);

class HistogramCursor extends ObjectCursor {
  readonly labels = new Map<number, string>();

  /** A label is a TObjString whose unique ID is its bin. */
  protected override readClass(className: string): boolean {
    if (className === 'THashList') this.collection('TList');
    else if (className !== 'TObjString') return false;
    else
      this.versioned(() => {
        const start = this.position;
        this.skipTObject();
        this.labels.set(this.buffer.readUInt32BE(start + 2), this.string());
      });
    return true;
  }

  /** Reads the base class TH1 as far as its x axis. */
  base(): void {
    this.versioned(({ end }) => {
      for (let base = 0; base < 4; base++) this.skipObject(); // Its name, line, fill and marker.
      this.skip(4); // The number of cells.
      this.axis();
      this.position = end;
    });
  }

  private axis(): void {
    this.versioned(({ version, end }) => {
      if (version >= MIN_AXIS_VERSION) {
        for (let base = 0; base < 2; base++) this.skipObject(); // Its name and style.
        this.skip(20); // The number of bins, and the range.
        this.skip(8 * this.int32()); // Any uneven edges.
        this.skip(11); // The bins on show, and two flags.
        this.string(); // The format of times.
        this.objectPointer();
      }
      this.position = end;
    });
  }
}

/** A histogram is its base class TH1, and then an array of the bins between an underflow and an overflow. */
export async function readBins(file: RootFile, listed: Key, maxBins: number): Promise<Bin[]> {
  const { key, bytes } = await file.object(listed);
  const format = CONTENTS[listed.className];
  verify(format, 'a histogram has no known type');
  const [width, read] = format;
  const cursor = new HistogramCursor(bytes, key.headerSize);
  cursor.skip(6); // Its own length and version.
  cursor.base();
  const count = cursor.int32() - 2;
  if (count > maxBins) return [];
  cursor.skip(width);
  return Array.from({ length: count }, (_, bin) => ({
    label: cursor.labels.get(bin + 1),
    content: read(cursor.bytes(width)),
  }));
}
