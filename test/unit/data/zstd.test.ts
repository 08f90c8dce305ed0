import { Decoder } from '@toondepauw/node-zstd';
import { expect, test } from 'vitest';
import { unpackZstd, unpackZstdInBackground } from '../../../src-main/kernels/unpack.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { CONTENTS, zstdFrame } from '../../support/zstd-samples.ts';

function drawing(name) {
  const random = randomStream(1, name);
  return (count) => Math.floor(random() * count);
}

test.for(Object.keys(CONTENTS))(
  'what the library packs of %s comes back, at any level and size',
  async (kind) => {
    const below = drawing(kind);
    for (const size of [0, 1, 31, 32, 47, 250, 1000, 5000, 20_000, 2 ** 17, 400_003]) {
      const content = CONTENTS[kind](size, below);
      for (const level of [-5, 1, 5, 13]) {
        const frame = await zstdFrame(content, level, level === 1);
        const unpacked = Buffer.alloc(size, 255);
        const isSound = await (level === 5 ? unpackZstdInBackground : unpackZstd)(frame, unpacked);
        expect([size, level, isSound, unpacked.equals(content)]).toEqual([size, level, true, true]);
      }
    }
  },
);

test('a frame is refused if it is cut short, runs on, or does not fill its output exactly', async () => {
  const frame = await zstdFrame(CONTENTS.shortRepeats(2000, drawing('cut')), 5, false);
  const fits = (bytes, size = 2000) => unpackZstd(bytes, new Uint8Array(size));
  expect([1999, 2000, 2001].map((size) => fits(frame, size))).toEqual([false, true, false]);
  expect(fits(Buffer.concat([frame, frame]))).toBe(false);
  expect([...frame.keys()].filter((length) => fits(frame.subarray(0, length)))).toEqual([]);
});

test('a checksum that the library accepts shows a changed byte', async () => {
  const content = CONTENTS.noise(1000, drawing('checksum'));
  const frame = await zstdFrame(content, 1, true);
  expect(new Decoder().decodeSync(frame)).toEqual(content);
  frame[500] ^= 1;
  expect(unpackZstd(frame, new Uint8Array(1000))).toBe(false);
});

test('a Huffman code is refused without a weight of 1, as the library refuses it', () => {
  // One block of four literals, in a code for two symbols of this weight.
  const frameOf = (weight) => Buffer.from(`28b52ffd00003d000042c00080${weight}01600`, 'hex');
  const unpacked = Buffer.alloc(4);
  expect([1, 2].map((weight) => unpackZstd(frameOf(weight), unpacked))).toEqual([true, false]);
  expect(new Decoder().decodeSync(frameOf(1))).toEqual(unpacked);
  expect(() => new Decoder().decodeSync(frameOf(2))).toThrow();
});
