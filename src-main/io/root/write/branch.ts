import { max, sum } from 'd3-array';
import type { ValueType } from '../../../contract/sources.ts';
import { bytesOf } from '../../../kernels/gather.ts';
import { ARRAYS, swapBytes } from '../../arrays.ts';
import type { BatchColumn } from '../../batch.ts';
import { COMPRESSION } from '../compression.ts';
import { encodeString } from '../cursor.ts';
import { ByteWriter } from './bytes.ts';
import type { RootObject } from './objects.ts';
import type { Label, Placed, RecordWriter } from './records.ts';

/** By type, the letter that ends a branch's title. It names the leaf's class, and is in lower case if that is unsigned. */
const LETTERS = { bool: 'O', int32: 'I', int64: 'L', uint64: 'l', float32: 'F', float64: 'D', text: 'C' };

const BASKET_VERSION = 3;
const DEFAULT_BASKET_SIZE = 32000;
const MIN_BASKET_SLOTS = 10;
export const DEFAULT_OFFSET_SLOTS = 1000;

/** One branch with one leaf. It holds its entries until they are sealed into a basket. */
export class BranchWriter {
  readonly leaf: RootObject & { fMaximum: number };
  private readonly width: number;
  private readonly varies: boolean;
  private parts: Buffer[] = [];
  private entrySizes: number[] = [];
  private entries = 0;
  private readonly firstEntries = [0];
  private readonly baskets: Placed[] = [];
  totalBytes = 0;

  constructor(
    private readonly name: string,
    private readonly type: ValueType,
    /** The branch that holds the length of each of this one's lists. */
    readonly counter?: BranchWriter,
  ) {
    this.width = type === 'text' ? 1 : ARRAYS[type].BYTES_PER_ELEMENT;
    this.varies = type === 'text' || counter !== undefined;
    this.leaf = {
      className: `TLeaf${LETTERS[type].toUpperCase()}`,
      fName: name,
      fTitle: counter ? `${name}[${counter.name}]` : name,
      fLen: 1,
      fLenType: this.width,
      fIsUnsigned: type === 'uint64',
      fLeafCount: counter?.leaf,
      fMaximum: 0,
    };
    if (counter) counter.leaf.fIsRange = true;
  }

  get storedBytes(): number {
    return sum(this.baskets, (basket) => basket.storedSize);
  }

  /** Copies the entries, and returns their size in bytes. */
  add(rows: number, { values, offsets }: BatchColumn): number {
    this.entries += rows;
    const bytes = Array.isArray(values)
      ? this.encodeTexts(values)
      : swapBytes(Buffer.from(bytesOf(values)), this.width);
    this.parts.push(bytes);
    if (!this.counter || !offsets) return bytes.length;

    const lengths = new Int32Array(rows).map((_, row) => offsets[row + 1] - offsets[row]);
    for (const length of lengths) this.entrySizes.push(length * this.width);
    // ROOT sizes its buffers by the largest count.
    this.counter.leaf.fMaximum = Math.max(this.counter.leaf.fMaximum, max(lengths) ?? 0);
    return bytes.length + this.counter.add(rows, { values: lengths });
  }

  private encodeTexts(texts: (string | null)[]): Buffer {
    const encoded = texts.map((text) => encodeString(text ?? ''));
    for (const { length } of encoded) {
      this.entrySizes.push(length);
      this.leaf.fLen = this.leaf.fMaximum = Math.max(this.leaf.fMaximum, length);
    }
    return Buffer.concat(encoded);
  }

  /** Starts to compress the entries held. The returned function then writes their basket. */
  async seal(file: RecordWriter, treeName: string): Promise<() => Promise<void>> {
    const entries = this.entries - (this.firstEntries.at(-1) ?? 0);
    const dataSize = sum(this.parts, (part) => part.length);
    const label = (last: number): Label => {
      const header = new ByteWriter().integers(2, BASKET_VERSION);
      header
        .integers(4, DEFAULT_BASKET_SIZE, this.varies ? entries + 1 : this.width, entries, last)
        .integers(1, 0);
      return { className: 'TBasket', name: this.name, title: treeName, extension: header.finish() };
    };
    const keySize = file.keySize(label(0));
    if (this.varies) this.parts.push(entryPositions(this.entrySizes, keySize));
    const bytes = this.parts.length === 1 ? this.parts[0] : Buffer.concat(this.parts);
    [this.parts, this.entrySizes] = [[], []];
    this.firstEntries.push(this.entries);
    this.totalBytes += keySize + bytes.length;
    const place = await file.prepare(label(keySize + dataSize), bytes);
    return async () => void this.baskets.push(await place());
  }

  describe(): RootObject {
    const slots = Math.max(this.baskets.length + 1, MIN_BASKET_SLOTS);
    const padded = (values: number[]): number[] =>
      Array.from({ length: slots }, (_, slot) => values[slot] ?? 0);
    return {
      className: 'TBranch',
      fName: this.name,
      fTitle: `${this.leaf.fTitle}/${LETTERS[this.type]}`,
      fCompress: COMPRESSION,
      fBasketSize: DEFAULT_BASKET_SIZE,
      fEntryOffsetLen: this.varies ? DEFAULT_OFFSET_SLOTS : 0,
      fWriteBasket: this.baskets.length,
      fEntryNumber: this.entries,
      fEntries: this.entries,
      fMaxBaskets: slots,
      fTotBytes: this.totalBytes,
      fZipBytes: this.storedBytes,
      fLeaves: [this.leaf],
      fBasketBytes: padded(this.baskets.map((basket) => basket.storedSize)),
      fBasketEntry: padded(this.firstEntries),
      fBasketSeek: padded(this.baskets.map((basket) => basket.position)),
    };
  }
}

/** A count, where each entry starts from the beginning of the key, and a spare slot. */
function entryPositions(sizes: number[], keySize: number): Buffer {
  const table = new Int32Array(sizes.length + 2);
  table[0] = sizes.length + 1;
  for (let entry = 0, position = keySize; entry < sizes.length; position += sizes[entry++])
    table[entry + 1] = position;
  return bytesOf(table).swap32();
}
