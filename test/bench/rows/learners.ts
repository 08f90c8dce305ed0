import { learnerRow } from '../learner-row.ts';

function fitAndScore(
  learner: string,
  title: string,
  target: number,
  events: number,
  testEvents: number,
  settings: object,
) {
  // Standardised, as the peer is, so that both do the same work.
  const row = { shape: { events, features: 28, testEvents }, learner, target, script: 'learners.py' };
  const both = { ...row, settings: { scaling: 'standardise', ...settings } };
  const [trained, scored] = [events, testEvents].map((count) => count.toLocaleString('en'));
  return [
    learnerRow({ ...both, name: `${learner}-fit`, title: `${title}, ${trained} × 28` }),
    learnerRow({ ...both, name: `${learner}-score`, title: `${title}, scoring ${scored}`, timing: 'score' }),
  ];
}

export const rows = [
  ...fitAndScore('mlp', 'Network 64×64, 20 epochs', 2, 100_000, 100_000, {
    epochs: 20,
    batch: 256,
    patience: 0,
  }),
  ...fitAndScore('svm', 'RBF SVM', 3, 20_000, 20_000, { c: 1 }),
  // Its training only scales and stores the events, here and in the peer, so only scoring has a row.
  ...fitAndScore('knn', 'kNN, 30 neighbours', 2, 100_000, 20_000, { k: 30 }).slice(1),
];
