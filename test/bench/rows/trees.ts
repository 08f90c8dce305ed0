import { threadCount } from '../../../src-main/kernels/threads.ts';
import { hasRoot, runMacro } from '../../support/root-peer.ts';
import { learnerRow } from '../learner-row.ts';
import { type Shape, tables } from '../table.ts';

const size = ({ events, features, twist }: Shape) =>
  `${events.toLocaleString('en')} × ${features}${twist ? ` (${twist})` : ''}`;

function bdt(name: string, shape: Shape, given = {}, rest = {}) {
  const settings = { trees: 100, depth: 6, rate: 0.1, subsample: 1, colsample: 1, patience: 0, ...given };
  const title = `BDT, ${size(shape)}, ${settings.trees} trees of depth ${settings.depth}`;
  return learnerRow({
    name,
    title,
    target: 2,
    shape,
    learner: 'bdt',
    settings,
    script: 'boosting.py',
    ...rest,
  });
}

const small = { events: 20_000, features: 28 };
const medium = { events: 200_000, features: 28 };

function tmva() {
  if (!hasRoot) return [];
  const { train, test } = tables(medium);
  const output = runMacro(
    'test/bench/peers/tmva.C',
    train.folder,
    test.folder,
    medium.features,
    100,
    6,
    0.1,
    threadCount(),
  );
  const [seconds, auc] = /^measured (.*)$/m.exec(output)[1].split(' ').map(Number);
  return [{ name: 'TMVA', seconds, auc }];
}

export const rows = [
  bdt('bdt-long', { events: 1_000_000, features: 28 }),
  bdt('bdt-wide', { events: 200_000, features: 300 }),
  bdt('bdt-shallow', small, { trees: 400, depth: 3 }),
  bdt('bdt-deep', small, { trees: 400, depth: 8 }),
  bdt('bdt-score', medium, {}, { title: 'BDT, scoring 100,000 events with 100 trees', timing: 'score' }),
  { ...bdt('tmva', medium, {}, { target: 100 }), peers: tmva },

  bdt('shape-tiny', { events: 2000, features: 28 }),
  bdt('shape-narrow', { events: 1_000_000, features: 3 }),
  bdt('shape-2000-features', { events: 10_000, features: 2000 }, { trees: 30 }),
  bdt('shape-depth-2', medium, { depth: 2 }),
  bdt('shape-depth-12', medium, { depth: 12, trees: 50 }),
  bdt('shape-sampled', medium, { subsample: 0.8, colsample: 0.7 }),
  ...['weighted', 'missing', 'discrete', 'imbalanced'].map((twist) =>
    bdt(`shape-${twist}`, { ...medium, twist }),
  ),
];
