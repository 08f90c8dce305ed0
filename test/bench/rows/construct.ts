import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pythonPeers, type Row } from '../row.ts';
import { dataFolder } from '../table.ts';
import { timedCommand } from '../whole-command.ts';

const EVENTS = 1_000_000;
const MAX_FITS = 5;

export const rows: Row[] = [
  {
    name: 'construct',
    title: 'construct against our own default train, whole commands: 1M events with eight objects',
    ours() {
      const path = join(dataFolder, `collisions-${EVENTS}.root`);
      if (!existsSync(path)) pythonPeers('collisions.py', { path, events: EVENTS });
      const plain = timedCommand('train', path);
      const { seconds, result } = timedCommand('construct', path);
      const note = `${result.formulas.length} formulas, ${(seconds / plain.seconds).toFixed(2)} times the time of train`;
      return [
        { part: 'train', seconds: plain.seconds, auc: plain.result.test.auc },
        { part: 'construct', seconds, auc: result.auc.after, limit: MAX_FITS * plain.seconds, note },
      ];
    },
  },
];
