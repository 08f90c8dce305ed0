// Streams of lists, strings and optional values, built from streams of sizes and of items.
import type { ValueType } from '../../../contract/sources.ts';
import { bytesOf } from '../../../kernels/gather.ts';
import { ARRAYS } from '../../arrays.ts';
import type { BatchColumn } from '../../batch.ts';
import { verify } from '../cursor.ts';
import type { Stream } from '../table.ts';

export interface CountedStream extends Stream {
  /** Of the whole column. Sizes are checked against it before memory is set aside for their items. */
  length: number;
}

/** In one batch. At eight bytes each, more would not fit an array. */
const MAX_ITEMS = 2 ** 28 - 1;

function offsetsOf(sizes: Int32Array, available: number): Uint32Array {
  const offsets = new Uint32Array(sizes.length + 1);
  let total = 0;
  for (let i = 0; i < sizes.length; i++) offsets[i + 1] = total += sizes[i];
  verify(total <= Math.min(available, MAX_ITEMS), 'its lists are longer than their values');
  return offsets;
}

function grouped(
  sizes: CountedStream,
  items: CountedStream,
  build: (offsets: Uint32Array, items: BatchColumn) => BatchColumn,
): CountedStream {
  return {
    bytes: sizes.bytes + items.bytes,
    length: sizes.length,
    async take(entries) {
      const offsets = offsetsOf((await sizes.take(entries)).values as Int32Array, items.length);
      return build(offsets, await items.take(offsets[entries]));
    },
  };
}

export function constantSizes(size: number, items: CountedStream): CountedStream {
  verify(size >= 0 && size <= MAX_ITEMS, 'an array is impossibly long');
  return {
    bytes: 0,
    length: size === 0 ? Infinity : items.length / size,
    take: async (entries) => ({ values: new Int32Array(entries).fill(size) }),
  };
}

/** Items that are themselves lists are laid end to end. */
export const lists = (sizes: CountedStream, items: CountedStream): CountedStream =>
  grouped(sizes, items, (offsets, { offsets: inner, ...rest }) => ({
    ...rest,
    offsets: inner ? offsets.map((item) => inner[item]) : offsets,
  }));

export const strings = (sizes: CountedStream, characters: CountedStream): CountedStream =>
  grouped(sizes, characters, (offsets, { values }) => {
    const bytes = bytesOf(values as Uint8Array);
    return { values: Array.from(offsets.subarray(1), (end, i) => bytes.toString('utf8', offsets[i], end)) };
  });

/** Collections of at most one item, where none means that the value is missing. */
export const optionals = (sizes: CountedStream, items: CountedStream, type: ValueType): CountedStream =>
  grouped(sizes, items, (offsets, present) => {
    const entries = offsets.length - 1;
    const values = type === 'text' ? new Array<string | null>(entries).fill(null) : new ARRAYS[type](entries);
    const isFloat = values instanceof Float32Array || values instanceof Float64Array;
    if (isFloat) values.fill(NaN);
    const valid = new Uint8Array(entries);
    for (let i = 0; i < entries; i++) {
      if (offsets[i] === offsets[i + 1]) continue;
      values[i] = present.values[offsets[i]];
      valid[i] = present.valid?.[offsets[i]] ?? 1;
    }
    return isFloat || type === 'text' ? { values } : { values, valid };
  });

/** The length of each list. */
export const lengths = (items: CountedStream): CountedStream => ({
  ...items,
  async take(entries) {
    const { offsets = new Uint32Array(1) } = await items.take(entries);
    return { values: Int32Array.from(offsets.subarray(1), (end, at) => end - offsets[at]) };
  },
});
