import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Data, Float64, tableToIPC, Utf8, vectorFromArray, Table } from 'apache-arrow';
import { expect, test, vi } from 'vitest';
import { quoteText } from '../../../src-main/expressions/sql.ts';
import { library } from '../../../src-main/io/hdf5/library.ts';
import { unpackZlib } from '../../../src-main/kernels/unpack.ts';
import { cliJson } from '../../support/cli.ts';
import { tableFixture, tableReader } from '../../support/tables.ts';

vi.mock('../../../src-main/kernels/unpack.ts', { spy: true });

const { database, folder, read, readAll, save } = await tableReader();
const expected = JSON.parse(readFileSync(tableFixture('expected.json'), 'utf8'));

function plain(value, type) {
  if (Array.isArray(value)) return value.map((each) => plain(each, type));
  return value !== null && type.includes('int') ? String(value) : value;
}

test.each(Object.keys(expected))('%s holds what its own library reads from it', async (name) => {
  const tables = await readAll(tableFixture(name));
  expect(tables.map(({ tree }) => tree ?? '').sort()).toEqual(Object.keys(expected[name]).sort());
  for (const { tree, values, types } of tables) {
    const columns = Object.entries(values).map(([column, own]) => [column, plain(own, types[column])]);
    expect(columns, tree).toEqual(Object.entries(expected[name][tree ?? '']));
  }
});

test.each([
  ['arrays.h5:signal', { packed: /compressed with lzf/, '/notes': /its shape is \(\)/ }],
  ['frames.h5:fixed', { kind: /pickled/, day: /dates/ }],
  ['frames.h5:table', { group: /categories/, day: /dates/ }],
  ['lz4.feather', { day: /Date32/ }],
])('%s lists what cannot be read', async (name, reasons) => {
  const { unreadable } = await read(tableFixture(name));
  expect(unreadable.map((column) => column.name).sort()).toEqual(Object.keys(reasons).sort());
  for (const { name, reason } of unreadable) expect(reason).toMatch(reasons[name]);
});

test.each([
  ['linked.h5', 'unwritten.h5'],
  ['external.h5', 'package.json'],
])('%s is refused, as it would read %s, and the next file opens', async (name, other) => {
  await expect(read(tableFixture(name))).rejects.toThrow(new RegExp(`another file, .*${other}`));
  await expect(readAll(tableFixture('unwritten.h5'))).resolves.toHaveLength(1);
});

test.each(Object.keys(expected))('%s is refused when it is cut short', async (name) => {
  const bytes = readFileSync(tableFixture(name));
  for (const kept of [9, bytes.length / 2, bytes.length - 8])
    await expect(read(save(bytes.subarray(0, kept)))).rejects.toThrow(/cut short/);
  expect(
    library.FS.streams.filter((stream) => stream?.path.startsWith(folder)),
    'left open',
  ).toEqual([]);
});

test("an HDF5 file may start with a block of its writer's own", async () => {
  const path = tableFixture('arrays.h5');
  const prefixed = Buffer.concat([Buffer.alloc(512, 'MATLAB 7.3 '), readFileSync(path)]);
  expect(await readAll(save(prefixed))).toEqual(await readAll(path));
});

test('our kernel unpacks the deflated chunks of an HDF5 file, and a changed bit in one is found', async () => {
  const bytes = readFileSync(tableFixture('frames.h5'));
  const kernel = vi.mocked(unpackZlib).mockClear();
  const tables = await readAll(save(bytes));
  expect(new Set(kernel.mock.results.map(({ value }) => value))).toEqual(new Set([true]));

  let chunkEnd;
  kernel.mockImplementationOnce((chunk) => {
    chunkEnd = bytes.indexOf(chunk) + chunk.length;
    return false;
  });
  expect(await readAll(save(bytes)), 'the library takes what the kernel refuses').toEqual(tables);
  bytes[chunkEnd - 1] ^= 1;
  const damaged = save(bytes);
  await expect(readAll(damaged)).rejects.toThrow(/damaged/);
  expect(kernel).toHaveLastReturnedWith(false);

  expect(
    library.FS.streams.map((stream) => stream?.path),
    'it is left open',
  ).not.toContain(damaged);
  writeFileSync(damaged, readFileSync(tableFixture('arrays.h5')));
  expect(await readAll(damaged), 'another is copied over it').toEqual(
    await readAll(tableFixture('arrays.h5')),
  );
});

test.each([
  ['a stretch of zeros', (bytes, heap) => bytes.fill(0, heap + 32, heap + 600)],
  ['a size that wraps around', (bytes, heap) => bytes.writeInt32LE(-16, heap + 24)],
])('an HDF5 heap with %s, on which the library would never end, is refused', async (_, spoil) => {
  const bytes = readFileSync(tableFixture('arrays.h5'));
  spoil(bytes, bytes.indexOf('GCOL'));
  const whole = await readAll(save(readFileSync(tableFixture('arrays.h5'))));
  const reclaim = vi.spyOn(library, 'reclaim_vlen_memory_count');
  await expect(readAll(save(bytes))).rejects.toThrow(/damaged/);
  expect(reclaim, 'it frees no stray pointer').toHaveLastReturnedWith(0);
  reclaim.mockRestore();
  expect(await readAll(save(readFileSync(tableFixture('arrays.h5'))))).toEqual(whole);
});

test("Arrow's text is repaired where it is not UTF-8, and refused where it lies outside its buffer", async () => {
  const table = new Table({ word: vectorFromArray(['first', 'second', null], new Utf8()) });
  const bytes = Buffer.from(tableToIPC(table, 'file'));
  const { values } = await read(save(bytes.with(bytes.indexOf('second'), 0xe9)));
  expect(values.word).toEqual(['first', '\ufffdecond', null]);
  const offsets = bytes.indexOf(new Uint8Array(Int32Array.of(0, 5, 11).buffer));
  await expect(read(save(bytes.with(offsets + 8, 99)))).rejects.toThrow(/damaged/);
});

test.each([3, 0x82])(
  "half a character does not join the length of %i bytes that follows it in Arrow's text",
  async (length) => {
    const words = ['ab', 'x'.repeat(length), ''];
    const bytes = Buffer.from(tableToIPC(new Table({ word: vectorFromArray(words, new Utf8()) }), 'file'));
    const { values } = await read(save(bytes.with(bytes.indexOf('abx') + 1, 0xc3)));
    expect(values.word).toEqual(words.with(0, 'a\ufffd'));
  },
);

test('an Arrow column that claims more gaps, fewer bytes or other rows than it has is refused', async () => {
  const x = Array.from({ length: 999 }, (_, row) => (row % 9 === 0 ? null : row));
  const bytes = Buffer.from(tableToIPC(new Table({ x: vectorFromArray(x, new Float64()) }), 'file'));
  expect((await read(save(bytes))).values).toEqual({ x });
  const words = (...numbers) => new Uint8Array(BigInt64Array.from(numbers, BigInt).buffer);
  for (const [right, wrong] of [
    [
      [999, 111],
      [999, 500],
    ],
    [
      [999, 111],
      [998, 111],
    ],
    [
      [0, 128, 128, 7992],
      [0, 120, 128, 7992],
    ],
    [
      [0, 128, 128, 7992],
      [0, 0, 128, 7992],
    ],
    [
      [0, 128, 128, 7992],
      [0, 128, 128, 7984],
    ],
    [
      [0, 128, 128, 7992],
      [0, 128, 136, 7992],
    ],
  ]) {
    const spoilt = Buffer.from(bytes);
    spoilt.set(words(...wrong), bytes.indexOf(words(...right)));
    await expect(read(save(spoilt)), `${wrong}`).rejects.toThrow(/damaged/);
  }
});

test.each(['file', 'stream'])(
  'an Arrow %s with a column that claims 50 million rows is refused before the others are filled up',
  async (kind) => {
    const words = vectorFromArray(Array(777).fill('a'), new Utf8());
    const bytes = Buffer.from(tableToIPC(new Table({ first: words, second: words }), kind));
    const node = new Uint8Array(BigInt64Array.of(777n, 0n).buffer);
    const fill = vi.spyOn(Data.prototype, '_changeLengthAndBackfillNullBitmap');
    bytes.writeUInt32LE(50e6, bytes.lastIndexOf(node));
    await expect(read(save(bytes))).rejects.toThrow(/damaged/);
    expect(fill).not.toHaveBeenCalled();
    fill.mockRestore();
  },
);

test.each([
  ['lz4.feather', 6243],
  ['zstd.arrows', 5810],
])('%s is refused where its views claim millions of buffers', async (name, place) => {
  const bytes = readFileSync(tableFixture(name));
  const list = vi.spyOn(Array, 'from');
  await expect(read(save(bytes.with(place, 1)))).rejects.toThrow(/damaged/);
  expect(list.mock.calls.filter(([{ length }]) => length > 1000)).toEqual([]);
  list.mockRestore();
});

test('an Arrow file whose second batch claims to be a tensor is refused', async () => {
  const bytes = readFileSync(tableFixture('plain.arrow'));
  const [place, recordBatch, tensor] = [5321, 3, 4];
  expect(bytes[place]).toBe(recordBatch);
  await expect(read(save(bytes.fill(tensor, place, place + 1)))).rejects.toThrow(/damaged/);
});

test.each(['checksums-1.parquet', 'checksums-2.parquet'])(
  'a changed byte at the end of any column or dictionary of %s is found',
  async (name) => {
    const [path, bytes] = [tableFixture(name), readFileSync(tableFixture(name))];
    const ends = await database.rows(
      `SELECT path_in_schema, (coalesce(dictionary_page_offset, data_page_offset) + total_compressed_size)::INTEGER,
       CASE WHEN dictionary_page_offset > 0 THEN data_page_offset::INTEGER END FROM parquet_metadata(${quoteText(path)})`,
    );
    expect(ends).toHaveLength(6);
    for (const [column, ...places] of ends)
      for (const end of places.filter(Boolean))
        await expect(read(save(bytes.with(end - 1, bytes[end - 1] ^ 4)))).rejects.toThrow(
          `a checksum in the column ${column} is wrong`,
        );
  },
);

test('a model is trained on HDF5, kept in a session, and applied to Arrow', () => {
  const [model, session, scores] = ['model.json', 'work.separatrix', 'scores.csv'].map((name) =>
    join(folder, name),
  );
  const flags = [
    '--label',
    'flag',
    '--features',
    'f8',
    'u1',
    '--test-fraction',
    '0',
    '--no-guesses',
    '--model',
    'fisher',
  ];
  const trained = cliJson(
    'train',
    tableFixture('arrays.h5:signal'),
    ...flags,
    '--out',
    model,
    '--save',
    session,
  );
  expect(cliJson('run', session).train.auc).toBe(trained.train.auc);
  expect(cliJson('apply', model, tableFixture('lz4.feather'), '--out', scores).scored).toBe(11);
});
