import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pythonPeers } from './row.ts';
import { dataFolder, tables } from './table.ts';

/** `signal.root` and `background.root` hold one class each. The others hold both, and a `label` column. */
export type Ending = 'root' | 'csv' | 'parquet' | 'signal.root' | 'background.root';

/** A generated table as a file, which uproot or pyarrow writes on first use. */
export function labelledFile(events: number, features = 28, ending: Ending = 'root'): string {
  const path = join(dataFolder, `labelled-${events}x${features}.${ending}`);
  if (!existsSync(path))
    pythonPeers('events.py', { work: 'write', table: tables({ events, features }).train.folder, path });
  return path;
}
