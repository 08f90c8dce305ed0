import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { findLayout } from '../../../src-main/data/readers/text/layout.ts';
import { Scan } from '../../../src-main/data/readers/text/scan.ts';
import { textChunks, TextWindow } from '../../../src-main/data/readers/text/window.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { pythonPeers, timedAsync } from '../row.ts';
import { dataFolder, tables } from '../table.ts';

function generated(name: string): string {
  const path = join(dataFolder, name);
  if (!existsSync(path)) {
    const table = tables({ events: 1_000_000, features: 28 }).train.folder;
    pythonPeers('opening.py', { path, table, doubles: name.includes('doubles') });
  }
  return path;
}

/** What the importer does, without writing the batches to its store. */
async function decodeText(path: string): Promise<number> {
  const window = new TextWindow(
    path,
    textChunks(path, false, () => {}),
  );
  await window.advance(0);
  const layout = findLayout(path, window.text, window.complete);
  let rows = 0;
  for await (const batch of new Scan(
    path,
    layout,
    layout.names.map(() => 'float64'),
  ).batches(window))
    rows += batch.rows;
  return rows;
}

const csvRow = (digits: string) => ({
  name: `csv-${digits}`,
  title: `Decoding a CSV file of ${digits}, 1,000,000 × 28`,
  target: 1,
  async ours() {
    const { describeFiles } = await import('../../../src-main/jobs/import.ts');
    const paths = [generated(`${digits}.csv`)];
    const folder = mkdtempSync(join(dataFolder, 'parts-'));
    const { seconds, result } = await timedAsync(() => decodeText(paths[0]));
    const stored = await timedAsync(() => describeFiles({ paths, folder }, () => {}));
    rmSync(folder, { recursive: true });
    return { seconds, note: `${result} rows; ${stored.seconds.toFixed(2)} s with storing` };
  },
  peers: () => pythonPeers('opening.py', { path: generated(`${digits}.csv`), histogram: false }),
});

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

export const rows = [csvRow('floats'), csvRow('doubles'), histogramRow('csv'), histogramRow('root')];
