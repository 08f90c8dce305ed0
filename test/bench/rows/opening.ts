import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { range } from 'd3-array';
import { Engine } from '../../../src-main/engine/engine.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { labelledFile } from '../labelled-file.ts';
import { type OurTiming, pythonPeers, type Row } from '../row.ts';
import { dataFolder, tables } from '../table.ts';

const MAX_STALL_MS = 50;

function generated(name: string): string {
  const path = join(dataFolder, name);
  if (!existsSync(path))
    pythonPeers('opening.py', { path, table: tables({ events: 1_000_000, features: 28 }).train.folder });
  return path;
}

function smallFiles(count: number, rows: number): string {
  const folder = join(dataFolder, `labelled-${count}-files`);
  if (existsSync(folder)) return folder;
  const { columns, labels } = tables({ events: 1_000_000, features: 28 }).train.frame();
  const [names, values] = [columns.map(({ name }) => name), columns.map((column) => column.values())];
  const line = (row) => [...values.map((column) => column[row].toFixed(5)), labels[row]].join();
  mkdirSync(`${folder}.partial`, { recursive: true });
  for (const file of range(count)) {
    const lines = [[...names, 'label'].join(), ...range(file * rows, (file + 1) * rows).map(line)];
    writeFileSync(join(`${folder}.partial`, `part-${file}.csv`), `${lines.join('\n')}\n`);
  }
  renameSync(`${folder}.partial`, folder);
  return folder;
}

/** Ours also guesses the roles, checks every column and splits the events, which the peers' scripts do not. */
async function firstHistogram(path: string): Promise<OurTiming> {
  const engine = new Engine(threadCount());
  try {
    // The app has started before anyone opens a file.
    engine.data.store.warm();
    await setTimeout(500);
    const delays = monitorEventLoopDelay({ resolution: 1 });
    delays.enable();
    const start = performance.now();
    await engine.api.openFiles({ paths: [path] });
    await engine.api.histograms({ columns: ['x0'], bins: 40 });
    const seconds = (performance.now() - start) / 1000;
    await engine.api.dataFindings({});
    const note = `${((performance.now() - start) / 1000).toFixed(2)} s with the findings`;
    delays.disable();
    const stall = Math.ceil(delays.max / 1e6);
    return {
      seconds,
      note,
      figures: [
        { text: `a longest stall of ${stall} ms, of at most ${MAX_STALL_MS}`, met: stall <= MAX_STALL_MS },
      ],
    };
  } finally {
    await engine.close();
  }
}

const histogramRow = (format: string): Row => ({
  name: `first-histogram-${format}`,
  title: `From opening a ${format.toUpperCase()} file to the first histogram, 1,000,000 × 28`,
  target: 1,
  ours: () => firstHistogram(generated(`floats.${format}`)),
  peers: () => pythonPeers('opening.py', { path: generated(`floats.${format}`) }),
});

export const rows: Row[] = [
  histogramRow('csv'),
  histogramRow('root'),
  {
    name: 'opening',
    title: 'From opening to the first histogram',
    ours: async () => [
      { part: 'a ROOT file of 10M × 28', ...(await firstHistogram(labelledFile(10_000_000))) },
      { part: 'a ROOT file of 10k × 2,000', ...(await firstHistogram(labelledFile(10_000, 2000))) },
      { part: '300 CSV files of 1,000 × 28', ...(await firstHistogram(smallFiles(300, 1000))) },
    ],
  },
];
