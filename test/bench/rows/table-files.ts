import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { likelyStorage } from '../../../src-main/io/text/index.ts';
import { chooseSeparator, layoutOf } from '../../../src-main/io/text/layout.ts';
import { Scan } from '../../../src-main/io/text/scan.ts';
import { openText } from '../../../src-main/io/text/streams.ts';
import { TextWindow } from '../../../src-main/io/text/window.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { pythonPeers, timedAsync } from '../row.ts';
import { dataFolder, tables } from '../table.ts';

/** What the importer does, without writing the batches to its store. */
async function decodeText(path: string): Promise<number> {
  const window = new TextWindow(await openText(path, () => {}));
  await window.advance(0);
  const guess = chooseSeparator(window.text, window.complete);
  const layout = layoutOf(guess);
  const storage = likelyStorage(guess.records, layout);
  let rows = 0;
  for await (const batch of new Scan(layout, storage, {}).batches(window)) rows += batch.rows;
  await window.close();
  return rows;
}

async function decodeAndStore(path: string, folder: string): Promise<number> {
  const { describeFiles } = await import('../../../src-main/jobs/import.ts');
  const paths = path.endsWith('small') ? readdirSync(path).map((name) => join(path, name)) : [path];
  return sum((await describeFiles({ paths, folder }, () => {})).flat(), ({ info }) => info.entries);
}

/** The app has it open before any file. */
let database;

/** A Parquet file stays where it is, so the work is DuckDB's pass over every value. */
async function scanParquet(path: string): Promise<number> {
  const { Database } = await import('../../../src-main/io/duckdb/database.ts');
  const { openParquet } = await import('../../../src-main/io/parquet/read.ts');
  const { tableRelation } = await import('../../../src-main/io/parquet/parts.ts');
  const [table] = await openParquet(path);
  database ??= await Database.open(null, threadCount());
  const names = table.info.columns.map(({ name }) => name);
  await database.rows(`SELECT sum(COLUMNS(*)) FROM ${tableRelation(table, names)}`);
  return table.info.entries;
}

function row(name: string, what: string, read, events = 1_000_000, features = 28) {
  const form = name.replace('csv-', '');
  const path = join(dataFolder, `table-${form}`);
  return {
    name,
    title: `${what}, ${events.toLocaleString('en')} × ${features.toLocaleString('en')}`,
    target: 1,
    async ours() {
      if (!existsSync(path))
        pythonPeers('table_files.py', { path, form, table: tables({ events, features }).train.folder });
      const folder = mkdtempSync(join(dataFolder, 'parts-'));
      const { seconds, result } = await timedAsync(() => read(path, folder));
      const stored = read === decodeText && (await timedAsync(() => decodeAndStore(path, folder)));
      rmSync(folder, { recursive: true });
      return {
        seconds,
        note: `${result} rows${stored ? `; ${stored.seconds.toFixed(2)} s with storing` : ''}`,
      };
    },
    peers: () => pythonPeers('table_files.py', { path, form }),
  };
}

export const rows = [
  row('csv-floats', 'Decoding a CSV file of floats', decodeText),
  row('csv-doubles', 'Decoding a CSV file of doubles', decodeText),
  row(
    'csv-text',
    'Decoding a CSV file with two labels, a flag and a text ID beside floats',
    decodeText,
    1e6,
    3,
  ),
  row('csv-quoted', 'Decoding a CSV file with every field in quotes', decodeText, 200_000),
  row('csv-wide', 'Decoding a wide CSV file', decodeText, 10_000, 2000),
  row('csv-small', 'Decoding and storing 200 CSV files, together', decodeAndStore, 200_000),
  row('npy', 'Decoding and storing a NumPy array', decodeAndStore),
  row('hdf5', 'Decoding and storing an HDF5 matrix', decodeAndStore),
  row('hdf5-gzip', 'Decoding and storing gzipped HDF5 columns', decodeAndStore),
  row('hdf5-pandas', 'Decoding and storing an HDF5 table of pandas', decodeAndStore),
  row('arrow', 'Decoding and storing a Feather file, with LZ4', decodeAndStore),
  row('xlsx', 'Decoding and storing an Excel sheet', decodeAndStore, 20_000),
  row('parquet', 'Reading every value of a Parquet file', scanParquet),
];
