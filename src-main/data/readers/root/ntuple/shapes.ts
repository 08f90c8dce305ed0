// Streams of lists, strings and optional values, built from streams of sizes and of items.
import type { ValueType } from '../../../../contract/sources.ts';
import type { BatchColumn } from '../../reader.ts';
import { verify } from '../damage.ts';
import { ARRAYS, bytesOf, type Stream } from '../table.ts';

function offsetsOf(sizes: Int32Array): Uint32Array {
  const offsets = new Uint32Array(sizes.length + 1);
  let total = 0;
  for (let i = 0; i < sizes.length; i++) offsets[i + 1] = total += sizes[i];
  verify(total < 2 ** 31, 'its lists are impossibly long');
  return offsets;
}

function grouped(
  sizes: Stream,
  items: Stream,
  build: (offsets: Uint32Array, items: BatchColumn) => BatchColumn,
): Stream {
  return {
    bytes: sizes.bytes + items.bytes,
    async take(entries) {
      const offsets = offsetsOf((await sizes.take(entries)).values as Int32Array);
      return build(offsets, await items.take(offsets[entries]));
    },
  };
}

export const constantSizes = (size: number): Stream => ({
  bytes: 0,
  take: async (entries) => ({ values: new Int32Array(entries).fill(size) }),
});

/** Items that are themselves fixed arrays are laid end to end. */
export const lists = (sizes: Stream, items: Stream): Stream =>
  grouped(sizes, items, (offsets, { offsets: inner, ...rest }) => ({
    ...rest,
    offsets: inner ? offsets.map((item) => inner[item]) : offsets,
  }));

export const strings = (sizes: Stream, characters: Stream): Stream =>
  grouped(sizes, characters, (offsets, { values }) => {
    const bytes = bytesOf(values as Uint8Array);
    return { values: Array.from(offsets.subarray(1), (end, i) => bytes.toString('utf8', offsets[i], end)) };
  });

/** Collections of at most one item, where none means that the value is missing. */
export const optionals = (sizes: Stream, items: Stream, type: ValueType): Stream =>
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
