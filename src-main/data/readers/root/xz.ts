// The .xz container as ROOT and uproot write it: one block of LZMA2, then its checksum.
import { setImmediate } from 'node:timers/promises';
import { crc32, crc64 } from 'hash-wasm';
import { unpackLzma2Streams } from '../../../kernels/unpack.ts';
import { verify } from './damage.ts';

const STREAM_HEADER_SIZE = 12;
const CHECK_KIND_AT = 7;
const CHECKS = new Map<number, (bytes: Buffer) => Promise<string>>([
  [0, async () => ''],
  [1, crc32],
  [4, crc64],
]);

let waiting: { inputs: Buffer[]; outputs: Buffer[]; consumed: Promise<Uint32Array> } | undefined;

/** Streams that are asked for in one turn of the event loop go to the kernel together, to share its threads. */
async function unpackWithOthers(input: Buffer, output: Buffer): Promise<number> {
  if (!waiting) {
    const [inputs, outputs]: Buffer[][] = [[], []];
    const consumed = setImmediate().then(() => {
      waiting = undefined;
      return unpackLzma2Streams(inputs, outputs);
    });
    waiting = { inputs, outputs, consumed };
  }
  const index = waiting.inputs.push(input) - 1;
  waiting.outputs.push(output);
  return (await waiting.consumed)[index];
}

export async function unpackXz(packed: Buffer, size: number): Promise<Buffer> {
  const start = STREAM_HEADER_SIZE + 4 * (packed[STREAM_HEADER_SIZE] + 1);
  const bytes = Buffer.allocUnsafeSlow(size);
  const consumed = await unpackWithOthers(packed.subarray(start), bytes);
  const check = CHECKS.get(packed[CHECK_KIND_AT]);
  verify(consumed > 0 && check, 'an xz stream is not valid');
  const actual = Buffer.from(await check(bytes), 'hex').reverse();
  const at = start + 4 * Math.ceil(consumed / 4);
  verify(actual.equals(packed.subarray(at, at + actual.length)), 'an xz stream fails its checksum');
  return bytes;
}
