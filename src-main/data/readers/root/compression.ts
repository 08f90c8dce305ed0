import { promisify } from 'node:util';
import { constants, inflate, inflateRaw } from 'node:zlib';
import { xxhash64 } from 'hash-wasm';
import { Cursor } from './cursor.ts';
import { damage, Refusal, verify } from './damage.ts';

/** Blocks that are asked for together are unpacked in parallel. */
type Codec = (packed: Buffer, size: number) => Promise<Buffer>;

function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loaded: Promise<T> | undefined;
  return () => (loaded ??= load());
}

const deflateCodec =
  (unpack: typeof inflate): Codec =>
  (packed, size) =>
    // One spare byte lets zlib see the end of the stream without asking for a second chunk.
    promisify(unpack)(packed, {
      chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK),
      maxOutputLength: size,
    });

async function loadLz4(): Promise<Codec> {
  const { uncompress } = await import('lz4-napi');
  return async (packed, size) => {
    if ((await xxhash64(packed.subarray(8))) !== packed.toString('hex', 0, 8))
      throw new Error('Wrong checksum');
    // The library wants the size in front of the block, where ROOT has its checksum.
    packed.writeUInt32LE(size, 4);
    return uncompress(packed.subarray(4));
  };
}

async function loadZstd(): Promise<Codec> {
  const { Decoder } = await import('@toondepauw/node-zstd');
  const decoder = new Decoder();
  return (packed) => decoder.decode(packed);
}

const ALGORITHMS = new Map([
  ['ZL', { name: 'zlib', load: once(async () => deflateCodec(inflate)) }],
  ['CS', { name: 'deflate', load: once(async () => deflateCodec(inflateRaw)) }],
  ['L4', { name: 'LZ4', load: once(loadLz4) }],
  ['ZS', { name: 'zstd', load: once(loadZstd) }],
  ['XZ', { name: 'LZMA', load: once(async () => (await import('./xz.ts')).unpackXz) }],
]);

interface Block {
  tag: string;
  packed: Buffer;
  size: number;
}

function splitBlocks(stored: Buffer, size: number): Block[] {
  const cursor = new Cursor(stored);
  const blocks: Block[] = [];
  let missing = size;
  while (missing > 0) {
    const header = cursor.bytes(9);
    const packed = cursor.bytes(header.readUIntLE(3, 3));
    blocks.push({ tag: header.toString('latin1', 0, 2), packed, size: header.readUIntLE(6, 3) });
    missing -= header.readUIntLE(6, 3);
  }
  verify(missing === 0, 'compressed blocks do not add up to their record');
  return blocks;
}

async function unpackBlock({ tag, packed, size }: Block): Promise<Buffer> {
  const algorithm = ALGORITHMS.get(tag);
  if (!algorithm) throw new Refusal('it is damaged, or compressed in an unknown way');
  const codec = await algorithm.load();
  const bytes = await codec(packed, size).catch(() => undefined);
  if (bytes?.length !== size) throw damage(`a block of ${algorithm.name} data does not unpack`);
  return bytes;
}

/** Unpacks a record, which ROOT stores as it is or as blocks of up to 16 MB. May overwrite `stored`. */
export async function decompress(stored: Buffer, size: number): Promise<Buffer> {
  if (stored.length === size) return stored;
  const parts = await Promise.all(splitBlocks(stored, size).map(unpackBlock));
  return parts.length === 1 ? parts[0] : Buffer.concat(parts);
}
