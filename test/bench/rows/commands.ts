import { join } from 'node:path';
import { Engine } from '../../../src-main/engine/engine.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { cliJson } from '../../support/cli.ts';
import { labelledFile } from '../labelled-file.ts';
import { pythonPeers, type Row, timed, timedAsync } from '../row.ts';
import { dataFolder } from '../table.ts';

const SETTINGS = ['trees=100', 'depth=6', 'rate=0.1', 'subsample=1', 'colsample=1', 'patience=0'];

function wholeCommand(name: string, events: number): Row {
  return {
    name,
    title: `train, the whole command: a ROOT file of ${events.toLocaleString('en')} × 28, 100 trees of depth 6`,
    target: 2,
    ours() {
      const words = [labelledFile(events), '--set', ...SETTINGS, '--out', join(dataFolder, 'model.json')];
      const { seconds, result } = timed(() => cliJson('train', ...words, '--threads', threadCount()));
      return { seconds, auc: result.test.auc };
    },
    peers: () =>
      pythonPeers('scripts.py', { path: labelledFile(events), out: join(dataFolder, 'peer-model') }),
  };
}

async function sessionOfTenModels(): Promise<{ seconds: number; note: string }> {
  const path = join(dataFolder, 'ten-models.separatrix');
  const [engine, elsewhere] = [new Engine(threadCount()), new Engine(threadCount())];
  try {
    await engine.api.openFiles({ paths: [labelledFile(1_000_000)] });
    for (let model = 0; model < 10; model++) {
      await engine.api.edit({
        edit: { settings: { bdt: { trees: 100, rate: 0.1 + model / 100, patience: 0 } } },
      });
      await engine.runs.complete('train', {});
    }
    const saving = await timedAsync(() => engine.api.saveSession({ path, overwrite: true }));
    const opening = await timedAsync(async () => {
      await elsewhere.api.openSession({ path });
      await Promise.all(elsewhere.state.runs.map((run) => elsewhere.api.runResult(run)));
    });
    return { seconds: saving.seconds, note: `to save, and ${opening.seconds.toFixed(3)} s to open` };
  } finally {
    await Promise.all([engine.close(), elsewhere.close()]);
  }
}

export const rows: Row[] = [
  wholeCommand('command-small', 20_000),
  wholeCommand('command-large', 1_000_000),
  {
    name: 'session',
    title: 'A session of 1M × 28 with ten models, within 2 s each way',
    ours: sessionOfTenModels,
  },
];
