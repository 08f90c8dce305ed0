import { rm } from 'node:fs/promises';
import type { ColumnInfo } from '../../contract/sources.ts';
import { Records } from '../../kernels/delimited.ts';
import { pageIndexPath, type TableParts } from '../parquet/parts.ts';
import { writePart } from '../parquet/write-part.ts';
import { unreadableFile } from '../limits.ts';
import { uniqueNames } from '../names.ts';
import type { Importer, ImportOptions } from '../batch.ts';
import { checkLineLength } from './blocks.ts';
import type { Storage } from './column.ts';
import { findLayout, type Layout } from './layout.ts';
import { Scan } from './scan.ts';
import { meaningOf } from './spelling.ts';
import { openText, type TextStream } from './streams.ts';
import { TextWindow } from './window.ts';

export interface TextSource extends ImportOptions {
  /** For messages. */
  name: string;
  /** From the start at each call. */
  open(): Promise<TextStream>;
  separators?: string[];
}

/** The first rows usually show which columns hold long IDs or booleans, which saves a second pass. */
export function likelyStorage(window: TextWindow, { separator, preamble, numeric }: Layout): Storage[] {
  const records = new Records(window.text, separator, preamble + 1, window.complete);
  const first = records.fields(records.count - 1);
  return numeric.map((isNumeric, column) => {
    if (!isNumeric) return 'text';
    if (meaningOf(first[column] ?? '').kind === 'bool') return 'bool';
    return /^-?\d{16,19}$/.test(first[column] ?? '') ? 'int64' : 'float64';
  });
}

function refuseStrayWords(source: TextSource, scan: Scan, names: string[]): void {
  for (const [index, { firstWord, type }] of scan.columns.entries()) {
    if (!firstWord || type === 'text') continue;
    throw unreadableFile(
      source.name,
      `line ${firstWord.line} has "${firstWord.text.slice(0, 60)}" in the column ${names[index]}, which holds numbers. ` +
        'Write it as a plain number such as -12.5, or as NA if it is missing, or start the line with # to skip it.',
    );
  }
}

/** Reads the text once, or twice if a column needs other storage than its first row suggests. */
export async function importText(
  source: TextSource,
  folder: string,
  known?: { layout: Layout; storage: Storage[] },
): Promise<TableParts> {
  const window = new TextWindow(source.name, await source.open());
  try {
    await window.advance(0);
    checkLineLength(source.name, new Records(window.text, ',', 1, window.complete), window, 0);
    const layout = known?.layout ?? findLayout(source.name, window.text, window.complete, source.separators);
    const storage = known?.storage ?? likelyStorage(window, layout);
    const names = uniqueNames(layout.names);
    const scan = new Scan(source.name, layout, storage, source);
    const stored = names.map((name, index): ColumnInfo => ({ name, type: storage[index], list: false }));
    const { part, rows } = await writePart(folder, stored, scan.batches(window));

    refuseStrayWords(source, scan, names);
    const needed = scan.columns.map((column) => column.neededStorage);
    if (!known && needed.some((each, index) => each !== storage[index])) {
      await Promise.all([rm(part.path), rm(pageIndexPath(part.path), { force: true })]);
      return await importText(source, folder, { layout, storage: needed });
    }
    scan.checkMarks();
    const columns = scan.columns
      .map(({ type }, index) => ({ name: names[index], type, list: false }))
      .filter((_, index) => layout.names[index] !== '' || !scan.columns[index].isEmpty);
    const skipped = scan.skipped.count > 0 && { skipped: scan.skipped };
    return { info: { tree: null, entries: rows, columns, unreadable: [], ...skipped }, parts: [part] };
  } finally {
    await window.close();
  }
}

export function textImporter(gzipped: boolean): Importer {
  return async (path, folder, report, options) => [
    await importText({ ...options, name: path, open: () => openText(path, gzipped, report) }, folder),
  ];
}
