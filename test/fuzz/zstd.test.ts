import { Decoder } from '@toondepauw/node-zstd';
import { expect } from 'vitest';
import { InputError } from '../../src-main/contract/errors.ts';
import { unpackZstd } from '../../src-main/kernels/unpack.ts';
import { CONTENTS, zstdFrame } from '../support/zstd-samples.ts';
import { fuzz } from './fuzz.ts';
import { spoilBytes } from './mutations.ts';

let size;

fuzz(
  'zstd frames, against the library',
  2000,
  async (dice) => {
    size = dice.oneIn(100) ? 300_000 : dice.below(2 ** (6 + dice.below(9)));
    const content = dice.pick(Object.values(CONTENTS))(size, dice.below);
    const frame = await zstdFrame(content, dice.pick([-5, 1, 3]), dice.oneIn(8));
    // Most of the structure is in the headers and tables, which come first.
    const head = dice.pick([48, frame.length]);
    return Buffer.concat([spoilBytes(frame.subarray(0, head), dice), frame.subarray(head)]);
  },
  (frame) => {
    // Each has memory of its own, so that a sanitiser sees a step beyond it.
    const [input, output] = [new Uint8Array(frame), new Uint8Array(size)];
    if (!unpackZstd(input, output)) throw new InputError('It is damaged.');
    // We need no window, whose size the library would judge.
    if ((frame[4] & 32) === 0) frame[5] = 10 << 3;
    expect(new Decoder().decodeSync(frame).equals(output)).toBe(true);
  },
);
