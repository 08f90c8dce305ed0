import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import {
  BYTE_COUNT_FLAG,
  NEW_CLASS_TAG,
  ObjectCursor,
} from '../../../../src-main/io/root/tree/object-cursor.ts';
import { writeRootFile } from '../../../../src-main/io/root/write/index.ts';
import { tableReader } from '../../../support/tables.ts';

vi.mock('../../../../src-main/io/root/tree/streamers.ts', async (original) => ({
  ...(await original()),
  readStreamers: async () => new Map(),
}));

const { folder, read } = await tableReader();

test("a file that describes none of ROOT's own classes is read", async () => {
  const path = join(folder, 'bare.root');
  const columns = [
    { name: 'n', type: 'int32', list: false },
    { name: 'x', type: 'float64', list: false },
  ];
  const batch = { rows: 2, columns: [{ values: Int32Array.of(1, 2) }, { values: Float64Array.of(0.5, -3) }] };
  await writeRootFile(path, [{ name: 'events', columns, batches: [batch] }]);
  expect((await read(path)).values).toEqual({ n: [1, 2], x: [0.5, -3] });
});

test('a reference to an earlier object may follow a byte count', () => {
  const words = [
    BYTE_COUNT_FLAG + 8,
    NEW_CLASS_TAG,
    Buffer.from('TXY\0').readUInt32BE(),
    BYTE_COUNT_FLAG + 4,
    2,
  ];
  const cursor = new ObjectCursor(Buffer.from(Uint32Array.from(words).buffer).swap32(), 0);
  const first = cursor.objectPointer();
  expect(first).toEqual({ className: 'TXY' });
  expect(cursor.objectPointer()).toBe(first);
});
