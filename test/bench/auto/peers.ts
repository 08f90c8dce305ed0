// The peers' scores on a split's test events. They take minutes, so they are kept under the hash of the split.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readArray } from '../../../src-main/frames/files.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { pythonPeers } from '../row.ts';
import { dataFolder } from '../table.ts';
import { type Split, writeArrays } from './tables.ts';

export interface PeerScores {
  margins: Float64Array;
  seconds: number;
  threads: number;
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

/** Optuna searches for `coreSeconds`, shared among the threads. */
export function peerOrder(folder: string, peer: 'catboost' | 'optuna', seed: number, coreSeconds: number) {
  const stem = peer === 'optuna' ? `optuna-${coreSeconds}` : peer;
  return { folder, peer, seed, stem, seconds: coreSeconds / threadCount() };
}

export function peerScores(orders: ReturnType<typeof peerOrder>[]): PeerScores[] {
  const lacking = orders.filter(({ folder, stem }) => !existsSync(join(folder, `${stem}.json`)));
  if (lacking.length > 0) pythonPeers('auto.py', { orders: lacking });
  return orders.map(({ folder, stem }) => ({
    ...JSON.parse(readFileSync(join(folder, `${stem}.json`), 'utf8')),
    margins: readArray(join(folder, `${stem}.f64`), Float64Array),
  }));
}
