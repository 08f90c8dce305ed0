// A column of text goes from Arrow's buffers to a page as bytes, as making a string of each value takes far longer.
import { isUtf8 } from 'node:buffer';
import { type Data, DataType } from 'apache-arrow';
import { packTexts, roomForTexts } from '../../kernels/delimited.ts';
import { allFlags, keepFlagsOfBits } from '../../kernels/gaps.ts';
import { bytesOf } from '../../kernels/gather.ts';
import { onceForEach } from '../../numerics/memo.ts';
import { borrow, giveBack } from '../../numerics/spare-memory.ts';
import { viewAs } from '../arrays.ts';
import type { PackedTexts } from '../batch.ts';
import { hasNulls } from './columns.ts';

const MAX_BYTES = 2 ** 30;
/** A view's four words are a length, and then either the bytes, or four of them, a buffer's number and a place in it. */
const [VIEW_BYTES, MAX_BYTES_IN_VIEW] = [16, 12];

/** Where the values lie. That of a missing one may be anywhere. */
interface Texts {
  bytes: Uint8Array;
  begins: Int32Array;
  ends: Int32Array;
  present: Uint8Array;
}

/** Offsets or indices, with -1 for any that is too large. */
function narrowed(numbers: NodeJS.TypedArray, count: number): Int32Array {
  if (numbers.length < count) throw new RangeError('A column ends early.');
  if (numbers instanceof Int32Array) return numbers.subarray(0, count);
  if (numbers.BYTES_PER_ELEMENT < 8) return new Int32Array(numbers.subarray(0, count) as Uint32Array);
  const [halves, narrow] = [viewAs(Int32Array, bytesOf(numbers)), new Int32Array(count)];
  for (let at = 0; at < count; at++) narrow[at] = halves[2 * at + 1] === 0 ? halves[2 * at] : -1;
  return narrow;
}

const presentIn = (data: Data): Uint8Array =>
  hasNulls(data) ? keepFlagsOfBits(data.nullBitmap, allFlags(data.length)) : allFlags(data.length);

function inViews(data: Data): Texts {
  const { length, values, variadicBuffers: buffers } = data;
  const words = narrowed(viewAs(Int32Array, values), 4 * length);
  let end = values.length;
  const firsts = buffers.map((buffer) => (end += buffer.length) - buffer.length);
  const [begins, ends] = [new Int32Array(length), new Int32Array(length)];
  for (let row = 0; row < length; row++) {
    const size = words[4 * row];
    if (size <= MAX_BYTES_IN_VIEW) begins[row] = VIEW_BYTES * row + 4;
    else {
      const [buffer, place] = [words[4 * row + 2], words[4 * row + 3]];
      begins[row] = place >= 0 && place + size <= buffers[buffer]?.length ? firsts[buffer] + place : -1;
    }
    ends[row] = begins[row] + size;
  }
  return { bytes: Buffer.concat([values, ...buffers]), begins, ends, present: presentIn(data) };
}

function lookedUp(data: Data, words: Texts): Texts {
  const [indices, present] = [narrowed(data.values, data.length), presentIn(data)];
  const [begins, ends] = [new Int32Array(data.length), new Int32Array(data.length)];
  for (let row = 0; row < present.length; row++) {
    if (!present[row]) continue;
    const index = indices[row];
    if (index < 0 || index >= words.present.length) throw new RangeError('A dictionary lacks a value.');
    begins[row] = words.begins[index];
    ends[row] = words.ends[index];
    present[row] = words.present[index];
  }
  return { bytes: words.bytes, begins, ends, present };
}

function textsOf(data: Data): Texts | undefined {
  const { type, length, dictionary } = data;
  if (length === 0) return undefined;
  if (DataType.isUtf8(type) || DataType.isLargeUtf8(type)) {
    if (data.byteLength > MAX_BYTES) return undefined;
    const offsets = narrowed(data.valueOffsets, length + 1);
    return { bytes: data.values, begins: offsets, ends: offsets.subarray(1), present: presentIn(data) };
  }
  if (DataType.isUtf8View(type)) return data.byteLength > MAX_BYTES ? undefined : inViews(data);
  const words = dictionary?.data.length === 1 ? wordsOf(dictionary.data[0]) : undefined;
  return words && lookedUp(data, words);
}

/** Many batches share a dictionary. */
const wordsOf = onceForEach(textsOf);

/** Each value's first byte and length, in borrowed memory. A missing one has no length. */
function spansOf({ bytes, begins, ends, present }: Texts): Uint32Array {
  const [spans, size] = [viewAs(Uint32Array, borrow(8 * present.length)), bytes.length];
  for (let row = 0; row < present.length; row++) {
    const begin = present[row] ? begins[row] : 0;
    const end = present[row] ? ends[row] : 0;
    if (begin < 0 || end < begin || end > size) throw new RangeError('A text lies outside its buffer.');
    spans[2 * row] = begin;
    spans[2 * row + 1] = end - begin;
  }
  return spans;
}

/** A length below 128 is ASCII, and so parts two values without being taken for a piece of either. */
function hasOnlyShort(spans: Uint32Array): boolean {
  for (let at = 1; at < spans.length; at += 2) if (spans[at] >= 128) return false;
  return true;
}

/** It gives nothing for a column of another type, and leaves to `Leaf.read` one that is huge or is not UTF-8. */
export function packedTexts(data: Data): PackedTexts | undefined {
  const texts = textsOf(data);
  if (!texts) return undefined;
  const { bytes, begins, ends, present } = texts;
  const spans = spansOf(texts);
  if (roomForTexts(spans) > MAX_BYTES) return undefined;
  const packed = packTexts(bytes, spans, present);
  const isSound = hasOnlyShort(spans)
    ? isUtf8(packed.bytes)
    : present.every((flag, row) => !flag || isUtf8(bytes.subarray(begins[row], ends[row])));
  [spans, present].forEach(giveBack);
  return isSound ? packed : undefined;
}
