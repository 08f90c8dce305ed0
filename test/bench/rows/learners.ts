import { designOf } from '../../../src-main/contract/design.ts';
import { extract } from '../../../src-main/frames/sampling.ts';
import { fitDesign } from '../../../src-main/learners/fit.ts';
import { margins } from '../../../src-main/models/score.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { labelledFile } from '../labelled-file.ts';
import { type Row, timed } from '../row.ts';
import { aucOn, tables } from '../table.ts';
import { outputFile, peerScript, settingWords, timedCommand, WHOLE } from '../whole-command.ts';

interface Work extends Pick<Row, 'oneThread'> {
  learner: string;
  title: string;
  settings: object;
  /** The file's first events are trained on, and the rest scored. */
  trained: number;
  scored: number;
  features?: number;
  targets: { fit: number; scoring: number };
  /** Its training only scales and stores the events, here and in the peer, so the two parts are timed as one. */
  lazy?: boolean;
}

function partsAlone({ learner, settings, trained, scored, features = 28, targets, lazy }: Work) {
  const rows = allRows(trained + scored);
  const whole = tables({ events: rows.length, features }).train.frame();
  const [train, test] = [rows.subarray(0, trained), rows.subarray(trained)].map((own) => extract(whole, own));
  for (const column of [...train.columns, ...test.columns]) column.values();
  // New column objects each time, so that nothing is binned ahead of the clock.
  const fresh = () => ({ ...train, columns: train.columns.map((column) => ({ ...column })) });
  const context = { seed: 1, report() {} };
  const fitted = timed(() => fitDesign(designOf({ learner, settings }), fresh(), allRows(trained), context));
  const scoring = timed(() => margins(fitted.result.classifier, test));
  const auc = aucOn(test, scoring.result);
  if (lazy)
    return [{ part: 'fit and scoring', seconds: fitted.seconds + scoring.seconds, auc, target: targets.fit }];
  return [
    { part: 'fit', seconds: fitted.seconds, auc, target: targets.fit },
    { part: 'scoring', seconds: scoring.seconds, auc, target: targets.scoring },
  ];
}

function learnerRow(work: Work, name = work.learner): Row {
  const { learner, settings, trained, scored, features = 28, lazy = false, oneThread } = work;
  const file = () => labelledFile(trained + scored, features);
  const [first, rest] = [trained, scored].map((count) => count.toLocaleString('en'));
  return {
    name,
    title: `${work.title}, ${first} × ${features}, tested on ${rest}${oneThread ? ', one thread' : ''}`,
    oneThread,
    ours() {
      const words = [
        '--model',
        learner,
        '--set',
        ...settingWords(settings),
        '--out',
        outputFile('model.json'),
      ];
      const { seconds, result } = timedCommand(
        'train',
        file(),
        '--test-if',
        `Entry$ >= ${trained}`,
        ...words,
      );
      return [...partsAlone(work), { ...WHOLE, seconds, auc: result.test.auc }];
    },
    peers: () => peerScript('learners.py', file(), { learner, settings, trained, lazy }),
  };
}

// Standardised, as the peer is, so that both do the same work.
const scaling = 'standardise';

const knn = {
  learner: 'knn',
  title: 'kNN, 30 neighbours',
  settings: { scaling, k: 30 },
  trained: 100_000,
  scored: 20_000,
  targets: { fit: 2, scoring: 2 },
  lazy: true,
};

export const rows = [
  learnerRow({
    learner: 'forest',
    title: 'Forest of 100 full trees',
    settings: { trees: 100, share: 0 },
    trained: 100_000,
    scored: 100_000,
    targets: { fit: 5, scoring: 2 },
  }),
  learnerRow({
    learner: 'adaboost',
    oneThread: true,
    title: 'AdaBoost, 200 trees of depth 3',
    settings: { variant: 'discrete', trees: 200, depth: 3, rate: 0.5 },
    trained: 20_000,
    scored: 100_000,
    targets: { fit: 50, scoring: 2 },
  }),
  learnerRow({
    learner: 'tree',
    oneThread: true,
    title: 'One tree of depth 7',
    settings: { depth: 7, leaf: 10 },
    trained: 200_000,
    scored: 100_000,
    targets: { fit: 2, scoring: 2 },
  }),
  learnerRow({
    learner: 'mlp',
    title: 'Network 64×64, 20 epochs',
    settings: { scaling, epochs: 20, batch: 256, patience: 0 },
    trained: 100_000,
    scored: 100_000,
    targets: { fit: 2, scoring: 2 },
  }),
  learnerRow({
    learner: 'svm',
    oneThread: true,
    title: 'RBF SVM',
    settings: { scaling, c: 1 },
    trained: 20_000,
    scored: 20_000,
    targets: { fit: 3, scoring: 3 },
  }),
  learnerRow(knn),
  learnerRow({ ...knn, features: 3, scored: 100_000 }, 'knn-narrow'),
];
