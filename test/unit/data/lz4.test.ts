import fc from 'fast-check';
import { compressFrameSync, compressSync } from 'lz4-napi';
import { expect, test } from 'vitest';
import { unpackLz4Block, unpackLz4Frame } from '../../../src-main/kernels/unpack.ts';

/** Runs of every period and length, so that matches overlap their own output by any distance. */
const contents = fc
  .array(fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 40 }), fc.nat(600)), { maxLength: 30 })
  .map((runs) => Buffer.concat(runs.map(([pattern, length]) => Buffer.alloc(length, pattern))));
const options = fc.record({ contentChecksum: fc.boolean(), blockChecksums: fc.boolean() });

/** It also checks that nothing is written around the output. */
function unpacked(frame, size, unpack = unpackLz4Frame) {
  const memory = Buffer.alloc(size + 64, 0xaa);
  const isSound = unpack(frame, memory.subarray(32, 32 + size));
  expect(Buffer.concat([memory.subarray(0, 32), memory.subarray(-32)])).toEqual(Buffer.alloc(64, 0xaa));
  return isSound ? memory.toString('hex', 32, 32 + size) : null;
}

test("a library's frame unpacks to its content, and to no other size", () => {
  fc.assert(
    fc.property(contents, options, (content, checksums) => {
      const frame = compressFrameSync(content, checksums);
      expect(unpacked(frame, content.length)).toBe(content.toString('hex'));
      expect(unpacked(frame, content.length + 1)).toBeNull();
      if (content.length > 0) expect(unpacked(frame, content.length - 1)).toBeNull();
      expect(unpacked(frame.subarray(0, -1), content.length)).toBeNull();
    }),
  );
});

test("a library's block unpacks to its content, and to no greater size", () => {
  fc.assert(
    fc.property(contents, (content) => {
      const block = compressSync(content).subarray(4);
      expect(unpacked(block, content.length, unpackLz4Block)).toBe(content.toString('hex'));
      expect(unpacked(block, content.length + 1, unpackLz4Block)).toBeNull();
    }),
  );
});

test('a frame with a changed byte is refused, or fills all the output itself', () => {
  fc.assert(
    fc.property(
      contents,
      options,
      fc.nat(),
      fc.integer({ min: 1, max: 255 }),
      (content, checksums, at, bits) => {
        const frame = compressFrameSync(content, checksums);
        frame[at % frame.length] ^= bits;
        const found = unpacked(frame, content.length);
        if (found === null) return;
        const other = Buffer.alloc(content.length, 0x55);
        expect(unpackLz4Frame(frame, other) && other.toString('hex')).toBe(found);
        if (checksums.contentChecksum || checksums.blockChecksums)
          expect(found).toBe(content.toString('hex'));
      },
    ),
    { numRuns: 500 },
  );
});
