// Texts and lists lie in collections of the global heap, which have no checksum. HDF5 steps through one by its objects'
// sizes, and where damage has made a step 0 it never ends. The layout is in III.E of its File Format Specification.
import { fstatSync, readSync } from 'node:fs';
import { library } from './library.ts';

/** With version 1, and three reserved bytes. */
const SIGNATURE = Buffer.from('GCOL\x01\0\0\0');
/** Of a collection and of an object, which both have their size at the same place. Only its low half fits the library. */
const [HEADER_BYTES, SIZE_AT] = [16, 8];

function isSound(descriptor: number, position: number, size: number): boolean {
  if (position + size > fstatSync(descriptor).size) return false;
  const heap = Buffer.alloc(size);
  readSync(descriptor, heap, 0, size, position);
  for (let at = HEADER_BYTES, step; at + HEADER_BYTES <= size; at += step) {
    const bytes = heap.readUInt32LE(at + SIZE_AT);
    // Object 0 is the free space, whose size counts its header.
    step = heap.readUInt16LE(at) === 0 ? bytes : HEADER_BYTES + 8 * Math.ceil(bytes / 8);
    if (step === 0 || at + step > size) return false;
  }
  return true;
}

type Read = (
  stream: { nfd: number },
  into: Int8Array,
  offset: number,
  length: number,
  position: number,
) => number;

/** From now on each collection is checked as the library starts to read it. */
export function watchHeaps(): void {
  const files = library.FS as unknown as { read: Read };
  const read = files.read.bind(files);
  files.read = (stream, into, offset, length, position) => {
    const count = read(stream, into, offset, length, position);
    const bytes = Buffer.from(into.buffer, into.byteOffset + offset, count);
    const isHeap = count >= HEADER_BYTES && SIGNATURE.equals(bytes.subarray(0, SIZE_AT));
    // An exception from here would abort the library, which refuses a wrong signature in good order.
    if (isHeap && !isSound(stream.nfd, position, bytes.readUInt32LE(SIZE_AT))) bytes[0] = 0;
    return count;
  };
}
