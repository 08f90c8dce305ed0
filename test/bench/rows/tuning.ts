import { bestTrial } from '../../../src-main/contract/runs/tune.ts';
import { search } from '../../../src-main/validation/tuning/search.ts';
import { pythonPeers, type Row, timed } from '../row.ts';
import { tables } from '../table.ts';

const shape = { events: 20_000, features: 28 };
const grid = { trees: [50, 200, 400, 1000], depth: [1, 3, 8], rate: [0.1, 0.2, 1] };
const settings = { subsample: 0.5, colsample: 0.5 };

export const rows: Row[] = [
  {
    name: 'grid',
    title: 'Grid of 36 BDT settings, 3 folds, 20,000 × 28',
    target: 3,
    ours() {
      const over = Object.fromEntries(Object.entries(grid).map(([name, values]) => [name, { values }]));
      const input = {
        choice: { learner: 'bdt', settings },
        search: 'grid',
        over,
        trials: 36,
        folds: 3,
        metric: 'auc',
      };
      const context = { seed: 1, finished: [], report() {}, store() {} };
      const { seconds, result } = timed(() => search(tables(shape).train.frame(), input, context));
      return {
        seconds,
        auc: bestTrial(result).auc,
        note: `${result.filter(({ dropped }) => dropped).length} dropped early`,
      };
    },
    peers: () => pythonPeers('grid.py', { train: tables(shape).train.folder, grid, settings }),
  },
];
