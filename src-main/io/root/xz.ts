// The .xz container as ROOT and uproot write it: one block of LZMA2, then its checksum.
import { crc32 } from 'node:zlib';
import { unpackLzma2 } from '../../kernels/unpack.ts';
import { verify } from './cursor.ts';

const STREAM_HEADER_SIZE = 12;
const CHECK_KIND_AT = 7;
/** By its kind, whether a checksum at the start of `stated` is that of the bytes. */
const CHECKS = new Map<number, (bytes: Buffer, stated: Buffer) => boolean | Promise<boolean>>([
  [0, () => true],
  [1, (bytes, stated) => crc32(bytes) === stated.readUInt32LE()],
  [
    4,
    async (bytes, stated) =>
      BigInt(`0x${await (await import('hash-wasm')).crc64(bytes)}`) === stated.readBigUInt64LE(),
  ],
]);

export async function unpackXz(packed: Buffer, size: number): Promise<Buffer> {
  const start = STREAM_HEADER_SIZE + 4 * (packed[STREAM_HEADER_SIZE] + 1);
  const bytes = Buffer.allocUnsafeSlow(size);
  const consumed = await unpackLzma2(packed.subarray(start), bytes);
  const check = CHECKS.get(packed[CHECK_KIND_AT]);
  verify(consumed > 0 && check, 'an xz stream is not valid');
  verify(
    await check(bytes, packed.subarray(start + 4 * Math.ceil(consumed / 4))),
    'an xz stream fails its checksum',
  );
  return bytes;
}
