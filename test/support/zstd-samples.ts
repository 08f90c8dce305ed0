// Contents that between them make Zstandard's own library write each kind of block, literals and table.
import { Encoder } from '@toondepauw/node-zstd';
import { xxhash64 } from 'hash-wasm';

const filled = (size, byteAt) => Buffer.from(Uint8Array.from({ length: size }, (_, at) => byteAt(at)).buffer);

/** Stretches that repeat what came before, from one of a few distances, with other bytes between. */
function repeats(size, below, longest, literal = () => below(256)) {
  const bytes = filled(size, literal);
  const distances = Array.from({ length: 1 + below(6) }, () => 1 + below(2 ** below(19)));
  for (let at = below(64); at < size; at += below(1 + below(longest))) {
    const distance = distances[below(distances.length)];
    for (let left = 3 + below(longest); left > 0 && at < size; left--, at++)
      if (at >= distance) bytes[at] = bytes[at - distance];
  }
  return bytes;
}

export const CONTENTS = {
  noise: (size, below) => filled(size, () => below(256)),
  constant: (size, below) => Buffer.alloc(size, below(256)),
  fewValues: (size, below) => filled(size, () => below(1 + below(12))),
  manyValues: (size, below) => filled(size, () => below(1 + below(1 + below(256)))),
  floats: (size, below) => filled(size, (at) => (at % 4 ? below(256) : 62 + below(3))),
  counting: (size) => filled(size, (at) => (at >> 2) >> (24 - 8 * (at % 4))),
  shortRepeats: (size, below) => repeats(size, below, 6, () => below(1 + below(40))),
  longRepeats: (size, below) => repeats(size, below, 2 ** below(18)),
  oneLiteral: (size, below) => repeats(size, below, 30, (at) => (at < 1000 ? below(256) : 7)),
};

/** The library's binding cannot ask for a checksum, so it is added here. */
export async function zstdFrame(content, level, hasChecksum) {
  const frame = new Encoder(level).encodeSync(content);
  if (!hasChecksum) return frame;
  frame[4] |= 4;
  return Buffer.concat([
    frame,
    Buffer.from(await xxhash64(content), 'hex')
      .reverse()
      .subarray(0, 4),
  ]);
}
