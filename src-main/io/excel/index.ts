import { InputError } from '../../contract/errors.ts';
import type { Report } from '../../contract/progress.ts';
import type { UnreadableColumn } from '../../contract/sources.ts';
import type { TableParts } from '../parquet/parts.ts';
import { checkTableCount, MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS, unreadableFile } from '../limits.ts';
import { uniqueNames } from '../names.ts';
import type { ImportOptions } from '../batch.ts';
import { importText } from '../text/index.ts';
import { streamOfChunks } from '../text/streams.ts';
import type { ZipMember } from '../zip/archive.ts';
import { Sheet } from './sheet.ts';
import { readWorkbook } from './workbook.ts';
import { WorkbookRefusal } from './xml.ts';

/** Refuses once all that it has been told of is over the limit. */
function byteCounter(): (bytes: number) => void {
  let total = 0;
  return (bytes) => {
    if ((total += bytes) <= MAX_WORKBOOK_BYTES) return;
    throw new WorkbookRefusal(
      `its sheets unpack to over ${MAX_WORKBOOK_BYTES / 2 ** 20} MB. Save them as CSV.`,
    );
  };
}

/** Those that hold anything, by name. */
async function readSheets(path: string, members: ZipMember[]): Promise<[string, Sheet][]> {
  const [countXml, countText] = [byteCounter(), byteCounter()];
  const counted = members.map((member) => ({
    ...member,
    chunks: () => (countXml(member.bytes), member.chunks()),
  }));
  const workbook = await readWorkbook(counted);
  checkTableCount(path, workbook.sheets.length);
  const sheets: [string, Sheet][] = [];
  let cells = 0;
  for (const [index, name] of uniqueNames(workbook.sheets.map(({ name }) => name)).entries()) {
    const sheet = new Sheet(workbook, countText);
    await sheet.read(workbook.sheets[index].member);
    if ((cells += sheet.width * sheet.height) > MAX_WORKBOOK_CELLS) {
      throw new WorkbookRefusal(
        `its sheet ${name} reaches to row ${sheet.height} and column ${sheet.width}, past the limit of ` +
          `${MAX_WORKBOOK_CELLS / 1e6} million cells in a workbook. Delete any stray cells, or save it as CSV.`,
      );
    }
    if (sheet.height > 0) sheets.push([name, sheet]);
  }
  if (sheets.length === 0) throw new WorkbookRefusal('all its sheets are empty.');
  return sheets;
}

/** Each sheet is read as a text table, since people lay both out alike. */
export async function importWorkbook(
  path: string,
  members: ZipMember[],
  folder: string,
  report: Report,
  options: ImportOptions,
): Promise<TableParts[]> {
  report({ fraction: null });
  const sheets = await readSheets(path, members).catch((error: unknown) => {
    throw error instanceof WorkbookRefusal ? unreadableFile(path, error.message) : error;
  });
  const mostRows = Math.max(...sheets.map(([, { height }]) => height));
  const tables: TableParts[] = [];
  const unreadable: UnreadableColumn[] = [];
  for (const [index, [tree, sheet]] of sheets.entries()) {
    report({ fraction: index / sheets.length });
    try {
      const source = {
        ...options,
        name: `${path}:${tree}`,
        open: async () => streamOfChunks(sheet.text()),
        separators: ['\t'],
      };
      const { info, parts } = await importText(source, folder);
      tables.push({ info: { ...info, tree, unreadable }, parts });
    } catch (error) {
      // A short sheet of notes or sums should not keep the events from opening.
      if (!(error instanceof InputError) || sheet.height === mostRows) throw error;
      unreadable.push({ name: `Sheet ${tree}`, reason: error.message.replace(/\.$/, '') });
    }
  }
  return tables;
}
