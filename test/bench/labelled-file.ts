import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pythonPeers } from './row.ts';
import { dataFolder, tables } from './table.ts';

/** A generated table of 28 features as a ROOT file with a `label` branch, which uproot writes on first use. */
export function labelledFile(events: number): string {
  const path = join(dataFolder, `labelled-${events}x28.root`);
  if (!existsSync(path))
    pythonPeers('events.py', { work: 'write', table: tables({ events, features: 28 }).train.folder, path });
  return path;
}
