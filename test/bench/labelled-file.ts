import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pythonPeers } from './row.ts';
import { dataFolder, tables } from './table.ts';

/** `signal.root` and `background.root` hold one class each. The others hold both, and a `label` column. */
export type Ending = 'root' | 'csv' | 'parquet' | 'signal.root' | 'background.root';

/** A larger file repeats so many events, each time slightly changed. */
const MAX_GENERATED = 1_000_000;

/** A generated table as a file, which uproot or pyarrow writes on first use. */
export function labelledFile(events: number, features = 28, ending: Ending = 'root'): string {
  const path = join(dataFolder, `labelled-${events}x${features}.${ending}`);
  if (!existsSync(path)) {
    const table = tables({ events: Math.min(events, MAX_GENERATED), features }).train.folder;
    pythonPeers('events.py', { work: 'write', table, path, copies: Math.ceil(events / MAX_GENERATED) });
  }
  return path;
}
