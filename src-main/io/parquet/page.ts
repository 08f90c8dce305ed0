import type { ValueType } from '../../contract/sources.ts';
import { allFlags, type Closed, closeGaps, packBits } from '../../kernels/gaps.ts';
import { giveBack } from '../../numerics/spare-memory.ts';
import { type BatchColumn, type PackedTexts, sliceRows } from '../batch.ts';
import { i32, struct, varint } from './thrift.ts';

export const PLAIN = i32(0);
export const RLE = i32(3);
const DATA_PAGE = i32(0);

export interface Page {
  pieces: [head: Uint8Array, values: Uint8Array];
  bytes: number;
  /** Values, missing ones and empty lists included. */
  slots: number;
  missing: number;
  /** Spare memory that is the page's alone. */
  borrowed?: Uint8Array[];
}

function withLength(header: string, body: Uint8Array): Uint8Array {
  const bytes = Buffer.concat([new Uint8Array(4), Buffer.from(header, 'latin1'), body]);
  bytes.writeUInt32LE(bytes.length - 4);
  return bytes;
}

const packedLevels = (packed: Uint8Array, width = 1): Uint8Array =>
  withLength(varint((2 * packed.length) / width + 1), packed);

const allPresent = (count: number): Uint8Array => withLength(varint(2 * count), Uint8Array.of(1));

/** A slot is defined to level 0 in an empty list, to 1 at a missing element and to 2 at a value. */
function listLevels(offsets: Uint32Array, present?: Uint8Array): { slots: number; levels: Uint8Array[] } {
  const rows = offsets.length - 1;
  const groups = Math.ceil((offsets[rows] + rows) / 8);
  // Each slot starts as a value that goes on with its list, so that only the rows need a loop, and it has no branch.
  const repeated = new Uint8Array(groups).fill(0b11111111);
  const defined = new Uint8Array(2 * groups).fill(0b10101010);
  let slots = 0;
  for (let row = 0; row < rows; row++) {
    const length = offsets[row + 1] - offsets[row];
    const isEmpty = (length - 1) >>> 31;
    repeated[slots >> 3] ^= 1 << (slots & 7);
    defined[slots >> 2] ^= (2 * isEmpty) << (2 * (slots & 3));
    for (let at = offsets[row], slot = slots; present && at < offsets[row + 1]; at++, slot++)
      if (!((present[at >> 3] >> (at & 7)) & 1)) defined[slot >> 2] ^= 3 << (2 * (slot & 3));
    slots += length + isEmpty;
  }
  const used = Math.ceil(slots / 8);
  return {
    slots,
    levels: [packedLevels(repeated.subarray(0, used)), packedLevels(defined.subarray(0, 2 * used), 2)],
  };
}

function plainText(values: (string | null)[]): Uint8Array {
  const capacity = values.reduce((sum, value) => sum + 4 + 3 * (value?.length ?? 0), 0);
  const bytes = Buffer.allocUnsafe(capacity);
  let end = 0;
  for (const value of values) {
    if (value === null) continue;
    // Most text is a short label, for which a call into Node costs more than a loop.
    let length = 0;
    for (let code; length < value.length && (code = value.charCodeAt(length)) < 128; length++) {
      bytes[end + 4 + length] = code;
    }
    if (length < value.length) length = bytes.write(value, end + 4);
    end = bytes.writeUInt32LE(length, end) + length;
  }
  return bytes.subarray(0, end);
}

function plainValues({ values, valid }: BatchColumn): Closed {
  if (!Array.isArray(values)) return closeGaps(values, valid);
  if (!values.includes(null)) return { kept: plainText(values) };
  const flags = new Uint8Array(values.length).map((_, at) => +(values[at] !== null));
  return { kept: plainText(values), gaps: packBits(flags) };
}

/** A flag for each text, which is 0 where it takes no bytes. */
function presentAt(starts: Uint32Array, flags: Uint8Array): Uint8Array {
  for (let row = 0; row < flags.length; row++) flags[row] = (starts[row] - starts[row + 1]) >>> 31;
  return flags;
}

function packedPage({ bytes, starts }: PackedTexts, begin: number, end: number): Page {
  const flags = presentAt(starts.subarray(begin), allFlags(end - begin));
  const { bits, zeros } = packBits(flags);
  giveBack(flags);
  return pageOf(end - begin, [packedLevels(bits)], bytes.subarray(starts[begin], starts[end]), zeros);
}

/** The rows from `begin` up to `end` as an uncompressed data page. It may share the column's memory. */
export function dataPage(type: ValueType, column: BatchColumn, begin: number, end: number): Page {
  if (column.packed) return packedPage(column.packed, begin, end);
  const slice = sliceRows(column, begin, end);
  const { kept, gaps } = plainValues(slice);
  const body = type === 'bool' ? packBits(kept).bits : kept;
  const borrowed = gaps && [kept];
  if (slice.offsets) {
    const { slots, levels } = listLevels(slice.offsets, gaps?.bits);
    return { ...pageOf(slots, levels, body, gaps?.zeros ?? 0), borrowed };
  }
  if (!gaps) return fullPage(end - begin, body);
  return { ...pageOf(end - begin, [packedLevels(gaps.bits)], body, gaps.zeros), borrowed };
}

let lastFull = { slots: 0, bodyBytes: 0, head: new Uint8Array() as Uint8Array };

/** A page with no gaps mostly has the head of the column before. */
function fullPage(slots: number, body: Uint8Array): Page {
  if (slots !== lastFull.slots || body.length !== lastFull.bodyBytes)
    lastFull = {
      slots,
      bodyBytes: body.length,
      head: pageOf(slots, [allPresent(slots)], body, 0).pieces[0],
    };
  return { pieces: [lastFull.head, body], bytes: lastFull.head.length + body.length, slots, missing: 0 };
}

function pageOf(slots: number, levels: Uint8Array[], body: Uint8Array, missing: number): Page {
  const size = i32(levels.reduce((sum, { length }) => sum + length, body.length));
  const header = struct({
    1: DATA_PAGE,
    2: size,
    3: size,
    5: struct({ 1: i32(slots), 2: PLAIN, 3: RLE, 4: RLE }),
  });
  const head = Buffer.concat([Buffer.from(header.bytes, 'latin1'), ...levels]);
  return {
    pieces: [head, body],
    bytes: head.length + body.length,
    slots,
    missing,
  };
}
