import { xxhash3 } from 'hash-wasm';
import { verify } from '../cursor.ts';

/** `stated` is an XXH3 hash, with its most significant byte first. */
export async function verifyChecksum(content: Buffer, stated: Buffer): Promise<void> {
  verify((await xxhash3(content)) === stated.toString('hex'), 'part of an RNTuple fails its checksum');
}
