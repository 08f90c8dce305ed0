// Small inputs that would take minutes or gigabytes if a reader trusted them. One that does fails by its timeout.
import { Encoder } from '@toondepauw/node-zstd';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src-main/contract/errors.ts';
import { decompress } from '../../../src-main/io/root/compression.ts';
import { constantSizes, lists } from '../../../src-main/io/root/ntuple/shapes.ts';
import { Records } from '../../../src-main/kernels/delimited.ts';
import { npy, styledWorkbook, zip } from '../../support/archives.ts';
import { tableReader } from '../../support/tables.ts';

const { read, readAll, save } = await tableReader();

async function expectRefusal(content, message) {
  const error = await read(save(content)).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  return error;
}

describe('text', () => {
  test('short lines in a wide table cost no cells', async () => {
    const row = `${Array(500).fill('1').join()}\n`;
    const text = Buffer.from(row.repeat(50) + 'x\n\n'.repeat(20) + row);
    const { columns } = await new Records(text, ',', 1000, true).parse({
      modes: new Uint8Array(500),
      missing: [],
    });
    expect(columns[0]).toHaveLength(51);
    const { entries, skipped } = await read(save(text));
    expect([entries, skipped.count]).toEqual([51, 20]);
  });

  test('a header with a megabyte of spaces before a unit', async () => {
    const { columns } = await read(save(`pt${' '.repeat(1e6)}[GeV] eta\n1.5 2\n3 4\n`));
    expect(columns.map(({ name }) => name)).toEqual(['pt [GeV]', 'eta']);
  });

  test('a refusal shortens a name of great length', async () => {
    const { message } = await expectRefusal(`x,${'n'.repeat(1e5)}\n1,2\n3,4\n5,(6)\n`, /which holds numbers/);
    expect(message.length).toBeLessThan(10_000);
  });
});

describe('Excel', () => {
  const parts = unzipSync(styledWorkbook());
  const withRows = (rows, others = {}) =>
    zip({
      ...parts,
      ...others,
      'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
    });
  const one = (address) => `<c r="${address}"><v>1</v></c>`;
  const longString = { 'xl/sharedStrings.xml': `<sst><si><t>${'x'.repeat(1e6)}</t></si></sst>` };

  test.each([
    [
      'a stray cell',
      withRows(`<row r="1">${one('A1')}</row><row r="99999">${one('XFD99999')}</row>`),
      /row 99999 and column 16384, past the limit/,
    ],
    ['a row past the last', withRows(`<row r="4000000000">${one('A4000000000')}</row>`), /damaged/],
    ['a column past the last', withRows(`<row>${one('ZZZZZZ1')}</row>`), /damaged/],
    ['a cell twice', withRows(`<row>${one('A1')}${one('A1')}</row>`), /damaged/],
    ['a cell that is never closed', withRows(`<row>${one('A1')}<c><v>2</v></row>`), /damaged/],
    ['text that it lacks', withRows('<row><c t="s"><v>3</v></c></row>'), /damaged/],
    [
      'one long string in many cells',
      withRows(`<row>${'<c t="s"><v>0</v></c>'.repeat(600)}</row>`, longString),
      /over 500 MB/,
    ],
  ])('%s', (_, book, message) => expectRefusal(book, message));
});

describe('NumPy', () => {
  const floats = (shape, count) => npy("'<f4'", shape, new Float32Array(count));

  test.each([
    [
      'a megabyte of quotes',
      npy(`'${"\\'".repeat(5e5)}\n`, '(1,)', Uint8Array.of(0)),
      /header is cut short or damaged/,
    ],
    [
      'endless nesting',
      npy(`${"[('a', ".repeat(5000)}'|u1'${')]'.repeat(5000)}`, '(1,)', Uint8Array.of(0)),
      /header is cut short or damaged/,
    ],
    ['more rows than bytes', floats('(1000000000000, 2)', 2), /cut short/],
  ])('%s', (_, array, message) => expectRefusal(array, message));

  test('vectors that would join every one of many matrices', () => {
    const members = (letter, array) =>
      Array.from({ length: 150 }, (_, index) => [`${letter}${index}.npy`, array]);
    const archive = zip(
      Object.fromEntries([...members('X', floats('(1, 2)', 2)), ...members('y', floats('(1,)', 1))]),
    );
    return expect(readAll(save(archive))).rejects.toThrow(/the limit is 20000/);
  });
});

describe('ROOT', () => {
  const block = (packed, size) => {
    const header = Buffer.from('ZS\x01\0\0\0\0\0\0');
    header.writeUIntLE(packed.length, 3, 3);
    header.writeUIntLE(size, 6, 3);
    return Buffer.concat([header, packed]);
  };
  const frame = new Encoder(1).encodeSync(Buffer.alloc(100, 7));

  test('a zstd frame is read', async () => {
    expect(await decompress(block(frame, 100), 100)).toEqual(Buffer.alloc(100, 7));
  });

  test('a zstd frame of 128 GB is not unpacked', () => {
    // Each block of four bytes repeats one byte 2^17 times.
    const runs = Buffer.from(`28b52ffd0038${'02001000'.repeat(2 ** 20)}03001000`, 'hex');
    return expect(decompress(block(runs, 100), 100)).rejects.toThrow(/does not unpack/);
  });

  test("an RNTuple's list of a billion fixed arrays is refused before they are laid out", async () => {
    const stream = (...values) => ({
      bytes: 0,
      length: values.length,
      take: async () => ({ values: Int32Array.from(values) }),
    });
    const numbers = stream(1, 2, 3, 4);
    const pairs = lists(constantSizes(2, numbers), numbers);
    expect((await lists(stream(2), pairs).take(1)).offsets).toEqual(Uint32Array.of(0, 4));
    for (const size of [3, 1e9])
      await expect(lists(stream(size), pairs).take(1)).rejects.toThrow(/longer than their values/);
  });

  test('a record that claims over 1 GB is refused', () =>
    expect(decompress(block(frame, 100), 2 ** 31)).rejects.toThrow(/over 1 GB/));
});
