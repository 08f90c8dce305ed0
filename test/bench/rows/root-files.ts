import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { timeOpening } from '../open-and-store.ts';
import { pythonPeers } from '../row.ts';
import { dataFolder, tables } from '../table.ts';

/** The levels are ROOT's defaults for each algorithm, bar LZMA's, which would take minutes to write. */
const LEVELS = { ZLIB: 1, ZSTD: 5, LZ4: 4, LZMA: 1 };

function row(
  name: string,
  what: string,
  { compression = 'ZLIB', events = 1_000_000, features = 28, basket = 100_000, files = 1, ...form },
) {
  const paths = Array.from({ length: files }, (_, index) =>
    join(dataFolder, `root-${name}${files > 1 ? `-${index}` : ''}.root`),
  );
  return {
    name: `root-${name}`,
    title: `Opening ${what}, ${compression}`,
    target: 1,
    ours() {
      if (!paths.every(existsSync)) {
        const table = tables({ events, features }).train.folder;
        pythonPeers('root_files.py', {
          paths,
          table,
          compression,
          level: LEVELS[compression],
          basket,
          ...form,
        });
      }
      return timeOpening(paths);
    },
    peers: () => pythonPeers('root_files.py', { paths, ...form }),
  };
}

export const rows = [
  ...Object.keys(LEVELS).map((compression) =>
    row(compression.toLowerCase(), 'a ROOT TTree, 1,000,000 × 28', { compression }),
  ),
  row('rntuple-zstd', 'a ROOT RNTuple, 1,000,000 × 28', { compression: 'ZSTD', ntuple: true }),
  row('jagged', 'a tree like NanoAOD, 200,000 events × 88 branches', {
    compression: 'LZMA',
    events: 200_000,
    basket: 5000,
    jagged: true,
  }),
  row('wide', 'a ROOT TTree, 10,000 × 2,000', { events: 10_000, features: 2000, basket: 5000 }),
  row('small-baskets', 'a ROOT TTree in baskets of 2 kB, 200,000 × 28', { events: 200_000, basket: 500 }),
  row('small-files', '200 ROOT files of 1,000 × 28', { events: 200_000, files: 200 }),
];
