import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { timeOpening } from '../open-and-store.ts';
import { pythonPeers } from '../row.ts';
import { dataFolder, tables } from '../table.ts';

function row(name: string, what: string, events = 1_000_000, features = 28) {
  const form = name.replace('csv-', '');
  const path = join(dataFolder, `table-${form}`);
  return {
    name,
    title: `Opening ${what}, ${events.toLocaleString('en')} × ${features.toLocaleString('en')}`,
    target: 1,
    ours() {
      if (!existsSync(path))
        pythonPeers('table_files.py', { path, form, table: tables({ events, features }).train.folder });
      return timeOpening([path]);
    },
    peers: () => pythonPeers('table_files.py', { path, form }),
  };
}

export const rows = [
  row('csv-floats', 'a CSV file of floats'),
  row('csv-doubles', 'a CSV file of doubles'),
  row('csv-text', 'a CSV file with two labels, a flag and a text ID beside floats', 1e6, 3),
  row('csv-quoted', 'a CSV file with every field in quotes', 200_000),
  row('csv-wide', 'a wide CSV file', 10_000, 2000),
  row('csv-small', '200 CSV files, together', 200_000),
  row('npy', 'a NumPy array'),
  row('hdf5', 'an HDF5 matrix'),
  row('hdf5-gzip', 'gzipped HDF5 columns'),
  row('hdf5-pandas', 'an HDF5 table of pandas'),
  row('arrow', 'a Feather file, with LZ4'),
  row('arrow-gaps', 'a Feather file, with LZ4 and a fifth of its values missing'),
  row('arrow-whole', 'a Feather file, with LZ4 and one batch'),
  row('arrow-mixed', 'a Feather file, with LZ4, and a label, a flag and a run beside floats'),
  row('xlsx', 'an Excel sheet', 20_000),
  row('parquet', 'a Parquet file'),
];
