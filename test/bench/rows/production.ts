import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { cliJson } from '../../support/cli.ts';
import { labelledFile } from '../labelled-file.ts';
import { pythonPeers, type Row, timed } from '../row.ts';
import { dataFolder, tables } from '../table.ts';
import { outputFile } from '../whole-command.ts';

const FILES = 300;
const TRAINING_EVENTS = 100_000;
const [model, booster] = ['production-model.json', 'production-xgboost.json'].map((name) =>
  join(dataFolder, name),
);

/** Both sides score with the same trees. */
function provideModel(): void {
  if (existsSync(booster)) return;
  const settings = ['--set', 'trees=100', 'depth=6', 'patience=0', '--test-fraction', 0];
  cliJson('train', labelledFile(TRAINING_EVENTS), ...settings, '--out', model);
  cliJson('export', model, '--format', 'xgboost', '--out', booster);
}

/** uproot writes one file, of which the others are copies. */
function provideFiles(entries: number): string[] {
  const folder = join(dataFolder, `production-${entries}`);
  const paths = Array.from({ length: FILES }, (_, index) => join(folder, `nano_${index}.root`));
  if (existsSync(paths[FILES - 1])) return paths;
  mkdirSync(folder, { recursive: true });
  const table = tables({ events: TRAINING_EVENTS, features: 28 }).train.folder;
  pythonPeers('production.py', { work: 'write', table, entries, paths });
  for (const path of paths.slice(1)) copyFileSync(paths[0], path);
  return paths;
}

export const rows: Row[] = [1000, 10_000].map((entries) => ({
  name: `production-${entries / 1000}k`,
  title: `apply --out-dir, the whole command: ${FILES} files of three trees of ${entries / 1000}k × 28, 100 trees of depth 6`,
  target: 3,
  ours() {
    provideModel();
    const [paths, out] = [provideFiles(entries), outputFile('friends')];
    // We run first, and would otherwise fetch the files from the disk for the peer.
    for (const path of paths) readFileSync(path);
    const { seconds, result } = timed(() => {
      rmSync(out, { recursive: true, force: true });
      return cliJson(
        'apply',
        model,
        ...paths,
        '--out-dir',
        out,
        '--threshold',
        0.5,
        '--threads',
        threadCount(),
      );
    });
    return { seconds, note: `${result.signal} of ${result.rows} pass` };
  },
  peers: () =>
    pythonPeers('production.py', {
      work: 'apply',
      booster,
      paths: provideFiles(entries),
      out: outputFile('peer'),
      started: Date.now() / 1000,
    }),
}));
