import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pythonPeers, timedAsync } from '../row.ts';
import { dataFolder, tables } from '../table.ts';

async function decode(path: string) {
  const { rootReader } = await import('../../../src-main/data/readers/root/index.ts');
  const [{ tree, columns }] = await rootReader.describe(path);
  let last;
  for await (const batch of rootReader.read(
    { path, tree },
    columns.map(({ name }) => name),
  ))
    last = batch.columns.at(-1).values.at(-1);
  return last;
}

function row(compression: string, level: number, ntuple = false) {
  const name = `root-${ntuple ? 'rntuple-' : ''}${compression.toLowerCase()}`;
  const path = join(dataFolder, `${name}.root`);
  return {
    name,
    title: `Decoding a ROOT ${ntuple ? 'RNTuple' : 'TTree'}, 1,000,000 × 28, ${compression}`,
    target: 1,
    async ours() {
      const table = tables({ events: 1_000_000, features: 28 }).train.folder;
      if (!existsSync(path)) pythonPeers('root_files.py', { path, table, compression, level, ntuple });
      const { seconds, result } = await timedAsync(() => decode(path));
      return { seconds, note: `last value ${result.toFixed(6)}` };
    },
    peers: () => pythonPeers('root_files.py', { path }),
  };
}

// The levels are ROOT's defaults for each algorithm, bar LZMA's, which would take minutes to write.
export const rows = [row('ZLIB', 1), row('ZSTD', 5), row('LZ4', 4), row('LZMA', 1), row('ZSTD', 5, true)];
