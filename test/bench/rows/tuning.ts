import { designOf } from '../../../src-main/contract/design.ts';
import { bestTrial } from '../../../src-main/contract/runs/tune.ts';
import { search } from '../../../src-main/validation/tuning/search.ts';
import { labelledFile } from '../labelled-file.ts';
import { type Row, timed } from '../row.ts';
import { tables } from '../table.ts';
import { outputFile, peerScript, settingWords, timedCommand, WHOLE } from '../whole-command.ts';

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
        design: designOf({ learner: 'bdt', settings }),
        search: 'grid',
        over,
        trials: 36,
        folds: 3,
        metric: 'auc',
      };
      const context = { seed: 1, finished: [], report() {}, store() {} };
      const { seconds, result } = timed(() => search(tables(shape).train.frame(), input, context));
      const note = `${result.filter(({ dropped }) => dropped).length} dropped early`;
      const whole = timedCommand(
        ...['tune', labelledFile(shape.events), '--test-fraction', 0, '--out', outputFile('model.json')],
        ...['--search', 'grid', '--over', ...settingWords(grid), '--set', ...settingWords(settings)],
      );
      return [
        { part: 'search', seconds, auc: bestTrial(result).auc, note },
        { ...WHOLE, seconds: whole.seconds, auc: whole.result.best.auc },
      ];
    },
    peers: () => peerScript('grid.py', labelledFile(shape.events), { grid, settings }),
  },
];
