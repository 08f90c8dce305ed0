import { closeSync, openSync, readSync } from 'node:fs';
import type { Report } from '../contract/progress.ts';
import type { TableParts } from './parquet/parts.ts';
import { readError, Refusal } from './refusal.ts';
import type { Importer, ImportOptions } from './batch.ts';

const HEAD_BYTES = 64;
/** An HDF5 file may start with a block of its writer's own, as MATLAB's do. */
const [HDF5_MARK, HDF5_STARTS] = ['\x89HDF\r\n', [512, 1024, 2048, 4096]];

const describeRoot: Importer = async (path) =>
  (await (await import('./root/index.ts')).rootReader.describe(path)).map((info) => ({ info, parts: [] }));

const loadText = async (): Promise<Importer> => (await import('./text/index.ts')).importText;

const loadHdf5 = async (): Promise<Importer> => (await import('./hdf5/index.ts')).importHdf5;

const loadArrow = async (): Promise<Importer> => (await import('./arrow/index.ts')).importArrow;

/** Excel's .xlsx and NumPy's .npz are both zip archives. */
const importZip: Importer = async (path, folder, report, options) =>
  (await import('./zip.ts')).readZip(path, 'zip archive (.xlsx or .npz)', async (members) => {
    if (members.some(({ name }) => name === 'xl/workbook.xml')) {
      return (await import('./excel/index.ts')).importWorkbook(path, members, folder, report, options);
    }
    const arrays = members.filter(({ name }) => name.endsWith('.npy'));
    if (arrays.length > 0) return (await import('./numpy/index.ts')).importNpz(path, arrays, folder, report);
    const names = members.slice(0, 5).map(({ name }) => name);
    throw new Refusal(
      names.includes('mimetype')
        ? 'it is an OpenDocument file. Save it as .xlsx or CSV'
        : `it is a zip archive (of ${names.join(', ') || 'nothing'}), but not .xlsx or .npz. Unpack it first`,
    );
  });

/** By a file's first bytes, whatever its name. Anything else is text. Each loads only when it is needed. */
const FORMATS: [string, () => Promise<Importer>][] = [
  ['root\0', async () => describeRoot],
  ['PAR1\x15', async () => (await import('./parquet/read.ts')).openParquet],
  ['\x93NUMPY', async () => (await import('./numpy/index.ts')).importNpy],
  ['\x89HDF', loadHdf5],
  ['ARROW1', loadArrow],
  ['\xff\xff\xff\xff', loadArrow],
  ['PK\x03\x04', async () => importZip],
  ['\x1f\x8b', loadText],
];

const SAVE_AS = 'Save the events as ROOT, Parquet, HDF5, Arrow, CSV, .xlsx or .npy';
const OTHER_FORMATS: [string, string][] = [
  ['FEA1', 'it is a Feather file of version 1. Save it as version 2'],
  ['SQLite format', `it is an SQLite database. ${SAVE_AS}`],
  ['PARE\x15', 'it is an encrypted Parquet file. Save it without encryption'],
  [
    '\xd0\xcf\x11\xe0',
    'it is an old (.xls) or password-protected Office file. Save it as .xlsx, with no password',
  ],
  ...['\x02', '\x03', '\x04', '\x05'].map((protocol): [string, string] => [
    `\x80${protocol}`,
    `it is a Python pickle, and opening one can run code. ${SAVE_AS}`,
  ]),
  ['BZh9', 'it is compressed with bzip2. Unpack it first'],
  ['\xfd7zXZ', 'it is compressed with xz. Unpack it first'],
  ['\x28\xb5\x2f\xfd', 'it is compressed with zstd. Unpack it first'],
  ['%PDF-', 'it is a PDF document, not a table of events'],
  ['\x89PNG', 'it is an image, not a table of events'],
  ['\xff\xd8\xff', 'it is an image, not a table of events'],
  ['version https://git-lfs', 'it is only a Git LFS pointer. Fetch the file itself with "git lfs pull"'],
];
const MARKUP = /^\s*(\{\s*"|\[\s*[[{]|<[?!]|<html|<LesHouches)/i;
const BINARY_NAME = /\.(root|parquet|xlsx|npy|npz|h5|hdf5|arrow|feather)$/i;

function importerFor(path: string, start: string): Promise<Importer> {
  const head = start.slice(0, HEAD_BYTES);
  if (head === '') throw new Refusal('it is empty. The job that wrote it may have failed');
  const format = FORMATS.find(([magic]) => head.startsWith(magic));
  if (format) return format[1]();
  if (HDF5_STARTS.some((at) => start.startsWith(HDF5_MARK, at))) return loadHdf5();
  const other = OTHER_FORMATS.find(([magic]) => head.startsWith(magic));
  if (other) throw new Refusal(other[1]);
  if (MARKUP.test(head)) throw new Refusal(`it holds JSON, XML or a web page. ${SAVE_AS}`);
  const extension = BINARY_NAME.exec(path)?.[0];
  if (extension && /[^\s\x20-\x7e]/.test(head)) {
    throw new Refusal(`it does not start as a ${extension} file does, so it is damaged or of another type`);
  }
  return loadText();
}

/** With hundreds of small files, trips to another thread would cost more than the reading. */
function headOf(path: string): string {
  const [file, head] = [openSync(path, 'r'), Buffer.alloc(Math.max(...HDF5_STARTS) + HEAD_BYTES)];
  try {
    return head.toString('latin1', 0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}

/** A file's tables. ROOT's come with no parts, and are left to `rootReader`; any other format's come with all their columns. */
export async function openFile(
  path: string,
  folder: string,
  report: Report,
  options: ImportOptions,
): Promise<TableParts[]> {
  try {
    const importer = await importerFor(path, headOf(path));
    return await importer(path, folder, report, options);
  } catch (error) {
    throw readError(error, path);
  }
}
