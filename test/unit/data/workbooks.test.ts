import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { workbook, zip } from '../../support/archives.ts';
import { tableReader } from '../../support/tables.ts';

const { read, save } = await tableReader();
const rows = [['x'], [1.5], [2.5]];

function edited(replacements, others = {}) {
  const members = Object.entries(unzipSync(workbook({ events: rows }))).map(([name, bytes]) => [
    name,
    Object.entries(replacements).reduce((xml, [old, text]) => xml.replace(old, text), strFromU8(bytes)),
  ]);
  return save(zip({ ...Object.fromEntries(members), ...others }));
}

test('a tab that holds a chart is passed over, and a sheet that is missing is damage', async () => {
  const tab = { '<sheets>': '<sheets><sheet name="Plot" sheetId="9" r:id="chart"/>' };
  const chart = { 'xl/chartsheets/sheet1.xml': '<chartsheet/>' };
  expect((await read(edited(tab, chart))).values).toEqual({ x: [1.5, 2.5] });
  await expect(read(edited(tab))).rejects.toThrow(/damaged.*Plot/);
});

test('a distant cell that holds only a format does not count towards the limit', async () => {
  const far = { '</sheetData>': '<row r="99999"><c r="XFD99999" s="0"/></row></sheetData>' };
  expect((await read(edited(far))).values).toEqual({ x: [1.5, 2.5] });
});

test('a long ID keeps every digit, as text and as a number', async () => {
  const id = 2n ** 53n + 1n;
  const { values } = await read(
    save(
      workbook({
        ids: [
          ['text', 'number'],
          [String(id), id],
          ['2', 2],
        ],
      }),
    ),
  );
  expect(values).toEqual({ text: [id, 2n], number: [id, 2n] });
});
