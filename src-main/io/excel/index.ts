import { readFile } from 'node:fs/promises';
import { greatest, max, sum } from 'd3-array';
import { rangeRef, readXlsx, type Sheet as Worksheet } from 'hucre/xlsx';
import { InputError } from '../../contract/errors.ts';
import type { Report } from '../../contract/progress.ts';
import type { UnreadableColumn } from '../../contract/sources.ts';
import type { TableParts } from '../parquet/parts.ts';
import { checkTableCount, MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS } from '../limits.ts';
import { readError, Refusal } from '../refusal.ts';
import { uniqueNames } from '../names.ts';
import type { ImportOptions } from '../batch.ts';
import { storeTable } from '../text/index.ts';
import { sampleRows } from '../text/layout.ts';
import type { ZipMember } from '../zip.ts';
import { type UsedRange, surveySheets } from './used-range.ts';
import { Sheet } from './sheet.ts';

function checkSize(bytes: number): void {
  if (bytes <= MAX_WORKBOOK_BYTES) return;
  throw new Refusal(`its sheets unpack to over ${MAX_WORKBOOK_BYTES / 2 ** 20} MB. Save them as CSV`);
}

function checkCells(usedRanges: UsedRange[]): void {
  const largest = greatest(usedRanges, ({ rows, columns }) => rows * columns);
  if (sum(usedRanges, ({ rows, columns }) => rows * columns) <= MAX_WORKBOOK_CELLS) return;
  throw new Refusal(
    `a sheet reaches to row ${largest?.rows} and column ${largest?.columns}, past the limit of ` +
      `${MAX_WORKBOOK_CELLS / 1e6} million cells in a workbook. Delete any stray cells, or save it as CSV`,
  );
}

async function readWorksheets(path: string, members: ZipMember[]): Promise<Worksheet[]> {
  const { usedRanges, longIntegers } = await surveySheets(members);
  checkTableCount(usedRanges.length);
  checkCells(usedRanges);
  // Cells that hold only a format may lie far beyond the values.
  const [rows, columns] = [
    max(usedRanges, (each) => each.rows) || 1,
    max(usedRanges, (each) => each.columns) || 1,
  ];
  const range = rangeRef(0, 0, rows - 1, columns - 1);
  const bytes = await readFile(path);
  const charts = members.filter(({ name }) => /^xl\/(chart|dialog|macro)sheets\/[^/]+\.xml$/.test(name));
  for (const skipped: string[] = []; ;) {
    try {
      const { sheets } = await readXlsx(bytes, { range, sheets: ({ name }) => !skipped.includes(name) });
      // hucre gives every number as a double, which would round an event ID.
      for (const [key, digits] of longIntegers) {
        const [row, column, rounded] = key.split(',').map(Number);
        for (const { rows } of sheets)
          if (digits && rows[row]?.[column] === rounded) rows[row][column] = digits;
      }
      return sheets;
    } catch (error) {
      // hucre takes a tab that holds a chart or macros for a sheet that is missing.
      const [, tab] = /missing worksheet file for sheet "(.*)"$/.exec((error as Error).message) ?? [];
      if (tab === undefined || skipped.push(tab) > charts.length) throw error;
    }
  }
}

/** The sheets that hold anything, by name. */
export async function readSheets(path: string, members: ZipMember[]): Promise<[string, Sheet][]> {
  checkSize(sum(members, ({ bytes }) => bytes));
  const worksheets = await readWorksheets(path, members).catch((error: Error) => {
    if (error instanceof Refusal || 'syscall' in error) throw error;
    throw new Refusal(`this workbook is damaged (${error.message}). Open it in Excel and save it again`);
  });
  const sheets = uniqueNames(worksheets.map(({ name }) => name))
    .map((name, index): [string, Sheet] => [name, new Sheet(worksheets[index])])
    .filter(([, { count }]) => count > 0);
  checkSize(sum(sheets, ([, sheet]) => sheet.characters));
  if (sheets.length === 0) throw new Refusal('all its sheets are empty');
  return sheets;
}

/** Each sheet is read by the rules for text tables, since people lay both out alike. */
export async function importWorkbook(
  path: string,
  members: ZipMember[],
  folder: string,
  report: Report,
  options: ImportOptions,
): Promise<TableParts[]> {
  report({ fraction: null });
  const sheets = await readSheets(path, members);
  const maxRows = Math.max(...sheets.map(([, { count }]) => count));
  const tables: TableParts[] = [];
  const unreadable: UnreadableColumn[] = [];
  for (const [index, [tree, sheet]] of sheets.entries()) {
    report({ fraction: index / sheets.length });
    try {
      const { info, parts } = await storeTable(sampleRows(sheet, '\t'), folder, options, (scan) => [
        scan.whole(sheet),
      ]);
      tables.push({ info: { ...info, tree, unreadable }, parts });
    } catch (cause) {
      const error = readError(cause, `${path}:${tree}`);
      // A short sheet of notes or sums should not keep the events from opening.
      if (!(error instanceof InputError) || sheet.count === maxRows) throw error;
      unreadable.push({ name: `Sheet ${tree}`, reason: error.message.replace(/\.$/, '') });
    }
  }
  return tables;
}
