import { kernels } from './addon.ts';

export const { unpackLzma2Streams, interleaveBytes, gatherColumns } = kernels<{
  /** Unpacks raw LZMA2 streams on all threads. Gives the bytes that each consumed, or 0 where one is damaged. */
  unpackLzma2Streams(inputs: Uint8Array[], outputs: Uint8Array[]): Uint32Array;
  /** Rejoins, in place, elements that are stored as all their first bytes, then all their second, and so on. */
  interleaveBytes(bytes: Uint8Array, width: number): void;
  /** Fills each column with the field at its start in every row. A column's size gives its field's. */
  gatherColumns(rows: Uint8Array, stride: number, starts: Uint32Array, columns: Uint8Array[]): void;
}>();
