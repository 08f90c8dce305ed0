// The boosting peers' fits to parts of a generated table. They take minutes, so their test margins and times are kept.
import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { range } from 'd3-array';
import { threadCount } from '../../src-main/kernels/threads.ts';
import { keptScores, type Scores } from './auto/peers.ts';
import { pythonPeers } from './row.ts';
import { dataFolder, type Shape, tables } from './table.ts';

export type Schedule = Record<'trees' | 'depth' | 'rate' | 'patience', number>;

/** Gives the table from which `sets` training sets of this shape are cut, and the events to test on. */
export const setsOf = (shape: Shape, sets: number) => tables({ ...shape, events: shape.events * sets });

/** Gives, for each peer, its scores on the test events after a fit to each set. */
export function keptFits(peers: string[], shape: Shape, sets: number, settings: Schedule): Scores[][] {
  const { train, test } = setsOf(shape, sets);
  const folder = join(dataFolder, 'fits', `${basename(train.folder)}-${basename(test.folder)}`);
  mkdirSync(folder, { recursive: true });
  const { trees, depth, rate, patience } = settings;
  const all = peers.map((peer) =>
    range(sets).map((set) => {
      const rows = [set * shape.events, (set + 1) * shape.events];
      const stem = join(folder, [peer, ...rows, trees, depth, rate, patience, threadCount()].join('-'));
      return { peer, rows, stem };
    }),
  );
  const orders = all.flat().filter(({ stem }) => !existsSync(`${stem}.json`));
  if (orders.length > 0)
    pythonPeers('accuracy.py', { train: train.folder, test: test.folder, settings, orders });
  return all.map((own) => own.map(({ stem }) => keptScores(stem)));
}
