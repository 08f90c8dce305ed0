import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { pythonPeers } from '../row.ts';
import { dataFolder, tables } from '../table.ts';

function generated(name: string): string {
  const path = join(dataFolder, name);
  if (!existsSync(path)) {
    const table = tables({ events: 1_000_000, features: 28 }).train.folder;
    pythonPeers('opening.py', { path, table, doubles: name.includes('doubles') });
  }
  return path;
}

/** Ours also guesses the roles, checks every column and splits the events, which the peers' scripts do not. */
const histogramRow = (format: string) => ({
  name: `first-histogram-${format}`,
  title: `From opening a ${format.toUpperCase()} file to the first histogram, 1,000,000 × 28`,
  target: 1,
  async ours() {
    const { Engine } = await import('../../../src-main/engine/engine.ts');
    const paths = [generated(`floats.${format}`)];
    const engine = new Engine(threadCount());
    // The app has started before anyone opens a file.
    await setTimeout(500);
    const start = performance.now();
    await engine.api.openFiles({ paths });
    const opened = (performance.now() - start) / 1000;
    await engine.api.histograms({ columns: ['x0'], bins: 40 });
    const seconds = (performance.now() - start) / 1000;
    await engine.close();
    return { seconds, note: `opened and checked in ${opened.toFixed(2)} s` };
  },
  peers: () => pythonPeers('opening.py', { path: generated(`floats.${format}`), histogram: true }),
});

export const rows = [histogramRow('csv'), histogramRow('root')];
