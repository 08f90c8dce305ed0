import { join } from 'node:path';
import { Engine } from '../../../src-main/engine/engine.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { cliJson } from '../../support/cli.ts';
import { labelledFile } from '../labelled-file.ts';
import { pythonPeers, type Row, timed, timedAsync } from '../row.ts';
import { dataFolder, tables } from '../table.ts';

const EVENTS = 1_000_000;
const out = join(dataFolder, 'scores.parquet');
const COPIES = 10;
const VISIBLE = 24;

function peer(work: string) {
  const table = tables({ events: EVENTS, features: 28 }).train.folder;
  return pythonPeers('events.py', {
    work,
    table,
    path: labelledFile(EVENTS),
    out,
    copies: COPIES,
    visible: VISIBLE,
  });
}

export const rows: Row[] = [
  {
    name: 'apply',
    title: 'apply, the whole command: 10 ROOT files of 1M × 28, 100 trees of depth 6',
    target: 2,
    ours() {
      const model = join(dataFolder, 'apply-model.json');
      const settings = ['--set', 'trees=100', '--set', 'patience=0', '--test-fraction', 0.9];
      cliJson('train', labelledFile(EVENTS), ...settings, '--out', model);
      const files = Array(COPIES).fill(labelledFile(EVENTS));
      const { seconds, result } = timed(() =>
        cliJson('apply', model, ...files, '--out', out, '--threads', threadCount()),
      );
      return { seconds, note: `${result.rows} rows` };
    },
    peers: () => peer('apply'),
  },
  {
    name: 'redraw',
    title: `A new cut on 1M events, then ${VISIBLE} histograms, the yields and the cut flow`,
    target: 1,
    async ours() {
      const engine = new Engine(threadCount());
      const { api, session } = engine;
      try {
        await api.openFiles({ paths: [labelledFile(EVENTS)] });
        const columns = session.analysis.features.slice(0, VISIBLE);
        let attempt = 0;
        const { seconds } = await timedAsync(async () => {
          // Each cut is new, so that none comes from the cache.
          await api.edit({ edit: { cuts: [{ expression: `x0 > -1.00${attempt++}`, enabled: true }] } });
          await Promise.all([api.histograms({ columns, bins: 40 }), api.overview({}), api.cutFlow({})]);
        });
        return { seconds };
      } finally {
        await engine.close();
      }
    },
    peers: () => peer('redraw'),
  },
];
