// Gives the library our kernels for Arrow's compressed buffers.
import { compressionRegistry, CompressionType } from 'apache-arrow';
import { threadCount } from '../../kernels/threads.ts';
import {
  unpackLz4Frame,
  unpackLz4FrameInBackground,
  unpackZstd,
  unpackZstdInBackground,
} from '../../kernels/unpack.ts';
import { borrow } from '../../numerics/spare-memory.ts';
import { checkExpansion } from '../limits.ts';

const CODECS = [
  {
    type: CompressionType.LZ4_FRAME,
    maxExpansion: 255,
    unpack: unpackLz4Frame,
    unpackLater: unpackLz4FrameInBackground,
  },
  {
    type: CompressionType.ZSTD,
    maxExpansion: 2 ** 15,
    unpack: unpackZstd,
    unpackLater: unpackZstdInBackground,
  },
];

/** Arrow puts a buffer's own size before its frame. */
const SIZE_BYTES = 8;
/** Below this, or where a frame is only copied, the trip to another thread costs more than the work. */
const MIN_BACKGROUND_BYTES = 2 ** 16;

/** While `unpackingIn` loads a batch, whether each of its buffers has been unpacked. */
let awaited: Promise<boolean>[] | undefined;

for (const { type, maxExpansion, unpack, unpackLater } of CODECS) {
  compressionRegistry.set(type, {
    decode(frame) {
      const size = Number(new DataView(frame.buffer).getBigUint64(frame.byteOffset - SIZE_BYTES, true));
      if (size > maxExpansion * frame.length) throw new RangeError('A buffer is too large for its frame.');
      checkExpansion(frame.length, size);
      const bytes = borrow(size);
      if (awaited && frame.length < size && size >= MIN_BACKGROUND_BYTES && threadCount() > 1)
        awaited.push(unpackLater(frame, bytes));
      else if (!unpack(frame, bytes)) throw new RangeError('A buffer is damaged.');
      return bytes;
    },
  });
}

/** The large buffers that `load` meets are unpacked in the background. */
export async function unpackingIn<T>(load: () => T): Promise<T> {
  const unpacked = (awaited = [] as Promise<boolean>[]);
  let loaded: T;
  try {
    loaded = load();
  } finally {
    awaited = undefined;
  }
  if ((await Promise.all(unpacked)).includes(false)) throw new RangeError('A buffer is damaged.');
  return loaded;
}
