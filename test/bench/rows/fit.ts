import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceText } from '../../../src-main/formats/fit/workspace.ts';
import { fitSignal, sensitivityOf } from '../../../src-main/statistics/fit/inference.ts';
import { summed } from '../../../src-main/statistics/fit/likelihood.ts';
import { randomChannel } from '../../support/fits.ts';
import { pythonPeers, type Row, timed } from '../row.ts';
import { dataFolder } from '../table.ts';

const channel = () => randomChannel(1, { bins: 20, nuisances: 20 });

export const rows: Row[] = [
  {
    name: 'binned-fit',
    title: 'Significance and limit, 20 bins and 20 variations',
    target: 10,
    ours() {
      const own = channel();
      const { seconds, result } = timed(() => sensitivityOf(own));
      return { seconds, note: `Z ${result.significance.toFixed(4)}, limit ${result.limit.toFixed(4)}` };
    },
    peers() {
      const prefix = process.env.SEPARATRIX_CONSUMERS;
      if (!prefix) return [];
      const [own, workspace] = [channel(), join(dataFolder, 'binned-fit.json')];
      mkdirSync(dataFolder, { recursive: true });
      writeFileSync(workspace, workspaceText(own, fitSignal(own), summed(own.backgrounds)));
      return pythonPeers('binned_fit.py', { workspace }, prefix);
    },
  },
];
