// The peers' scores on a split's test events. They take minutes, so they are kept under the hash of the split.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readArray } from '../../../src-main/frames/files.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { pythonPeers } from '../row.ts';
import { dataFolder, writeArrays } from '../table.ts';
import type { Split } from './tables.ts';

export interface Scores {
  margins: Float64Array;
  seconds: number;
  trials?: number;
  trees?: number;
}

/** Reads what a peer's script left under this path, less its ending. */
export const keptScores = (stem: string): Scores => ({
  ...JSON.parse(readFileSync(`${stem}.json`, 'utf8')),
  margins: readArray(`${stem}.f64`, Float64Array),
});

/** Optuna ends at whichever comes first. */
export interface SearchLimits {
  seconds: number;
  trials?: number;
}

/** Gives the folder in which the peers find the split's events. */
export function splitFolder(name: string, split: Split): string {
  const hash = createHash('sha256');
  for (const { columns, labels, weights } of [split.train, split.test])
    for (const values of [...columns.map((column) => column.values()), labels, weights]) hash.update(values);
  const folder = join(dataFolder, 'auto', `${name}-${hash.digest('hex').slice(0, 12)}`);
  for (const part of ['train', 'test'] as const) {
    const { columns, labels, weights } = split[part];
    const values = columns.map((column) => column.values());
    if (!existsSync(join(folder, part, 'weights.f64')))
      writeArrays(join(folder, part), values, labels, weights);
  }
  return folder;
}

/** Gives its scores on each split. Optuna searches on the first, and its winner is fitted to each. */
export function peerScores(folders: string[], peer: 'catboost' | 'optuna', limits?: SearchLimits): Scores[] {
  const stem = [peer, threadCount(), ...Object.values(limits ?? {})].join('-');
  const orders = folders
    .map((folder, index) => ({ folder, peer, stem, seed: index + 1, searchedIn: folders[0], ...limits }))
    .filter(({ folder }) => !existsSync(join(folder, `${stem}.json`)));
  if (orders.length > 0) pythonPeers('auto.py', { orders });
  return folders.map((folder) => keptScores(join(folder, stem)));
}
