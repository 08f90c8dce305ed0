import { readFile } from 'node:fs/promises';
import readWorkbook from 'read-excel-file/node';
import { InputError } from '../../contract/errors.ts';
import type { Report } from '../../contract/progress.ts';
import type { UnreadableColumn } from '../../contract/sources.ts';
import type { TableParts } from '../store/parts.ts';
import { MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, unreadableFile } from './limits.ts';
import { importText } from './text/index.ts';
import { streamOfChunks } from './text/streams.ts';
import type { ZipMember } from './zip-archive.ts';

type Row = readonly unknown[];

const ROWS_PER_CHUNK = 256;

function cellText(cell: unknown): string {
  const text = cell instanceof Date ? cell.toJSON() : String(cell ?? '');
  // With no line ends inside cells, the line that a message names is the sheet's row.
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""').replaceAll(/[\r\n]+/g, ' ')}"` : text;
}

async function* asText(rows: readonly Row[]): AsyncGenerator<Buffer> {
  for (let first = 0; first < rows.length; first += ROWS_PER_CHUNK) {
    const lines = rows.slice(first, first + ROWS_PER_CHUNK).map((row) => `${row.map(cellText).join('\t')}\n`);
    yield Buffer.from(lines.join(''));
  }
}

/** The library checks neither sizes nor checksums, and fills in every empty cell up to a sheet's last one. */
async function checkMember(path: string, member: ZipMember): Promise<void> {
  let start: string | undefined;
  for await (const chunk of member.chunks()) start ??= chunk.toString();
  const [, letters = '', row = '0'] = /<dimension ref="\w+:([A-Z]+)(\d+)"/.exec(start ?? '') ?? [];
  const columns = [...letters].reduce((number, letter) => 26 * number + letter.charCodeAt(0) - 64, 0);
  if (columns * Number(row) <= MAX_SHEET_CELLS) return;
  throw unreadableFile(
    path,
    `a sheet reaches to cell ${letters}${row}, past the limit of ${MAX_SHEET_CELLS / 1e6} million cells. ` +
      'Delete its unused rows and columns, or save it as CSV.',
  );
}

async function readSheets(path: string, members: ZipMember[]): Promise<{ sheet: string; data: Row[] }[]> {
  const parsed = members.filter(({ name }) => /\.(xml|rels)$/.test(name));
  if (parsed.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_WORKBOOK_BYTES) {
    throw unreadableFile(
      path,
      `its sheets unpack to over ${MAX_WORKBOOK_BYTES / 2 ** 20} MB. Save them as CSV.`,
    );
  }
  for (const member of parsed) await checkMember(path, member);
  // Numbers stay as they were written, so that long IDs keep their digits.
  return readWorkbook(await readFile(path), { parseNumber: (text) => text }).catch((error: Error) => {
    throw unreadableFile(
      path,
      `this workbook is damaged. Open it in Excel and save it again. (${error.message})`,
    );
  });
}

/** Each sheet is read as a text table, since people lay both out alike. */
export async function importWorkbook(
  path: string,
  members: ZipMember[],
  folder: string,
  report: Report,
): Promise<TableParts[]> {
  report({ fraction: null });
  const sheets = (await readSheets(path, members)).filter(({ data }) => data.length > 0);
  if (sheets.length === 0) throw unreadableFile(path, 'all its sheets are empty.');
  const mostRows = Math.max(...sheets.map(({ data }) => data.length));
  const tables: TableParts[] = [];
  const unreadable: UnreadableColumn[] = [];
  for (const [index, { sheet, data }] of sheets.entries()) {
    report({ fraction: index / sheets.length });
    try {
      const source = {
        name: `${path}:${sheet}`,
        open: async () => streamOfChunks(asText(data)),
        separators: ['\t'],
      };
      const { info, parts } = await importText(source, folder);
      tables.push({ info: { ...info, tree: sheet, unreadable }, parts });
    } catch (error) {
      // A short sheet of notes or sums should not keep the events from opening.
      if (!(error instanceof InputError) || data.length === mostRows) throw error;
      unreadable.push({ name: `Sheet ${sheet}`, reason: error.message.replace(/\.$/, '') });
    }
  }
  return tables;
}
