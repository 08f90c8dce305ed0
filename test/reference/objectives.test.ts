// Boosting of three classes, and of a value, is compared with scikit-learn's histogram boosting on the same events.
import { deviation, mean, range } from 'd3-array';
import { expect, test } from 'vitest';
import { objectiveFor } from '../../src-main/learners/objectives/index.ts';
import { truthsOf } from '../../src-main/learners/objectives/objective.ts';
import { outputs } from '../../src-main/models/score.ts';
import { hasPeers, python } from '../support/peers.ts';
import { fitTarget, noisyValues, threeClasses } from '../support/target-toys.ts';

const plain = (frame) => ({
  x: frame.columns.map((column) => [...column.values()]),
  y: [...truthsOf(frame)],
});

test.skipIf(!hasPeers).each([
  ['Classifier', threeClasses, 'predict_proba(x)', (found, label) => -Math.log(found[label])],
  ['Regressor', noisyValues, 'predict(x)[:, None]', ([found], value) => (found - value) ** 2],
])(
  'the BDT has the loss of HistGradientBoosting%s, within three paired errors',
  (peer, toy, predict, lossOf) => {
    const [train, fresh] = [toy(6000), toy(3000, 2)];
    const theirs = python(
      `import numpy as np
from sklearn.ensemble import HistGradientBoosting${peer} as Peer
model = Peer(max_iter=60, max_depth=3, learning_rate=0.1, l2_regularization=1, min_samples_leaf=1, early_stopping=False)
model.fit(np.array(given['train']['x']).T, given['train']['y'])
x = np.array(given['fresh']['x']).T
answer = model.${predict}.tolist()`,
      { train: plain(train), fresh: plain(fresh) },
    );
    const settings = {
      trees: 60,
      depth: 3,
      rate: 0.1,
      subsample: 1,
      colsample: 1,
      patience: 0,
      curvature: 0.001,
    };
    const raw = outputs(fitTarget('bdt', train, settings), fresh);
    const ours = range(3000).map((row) => objectiveFor(fresh).link(raw.map((own) => own[row])));
    const gaps = Array.from(
      truthsOf(fresh),
      (truth, row) => lossOf(ours[row], truth) - lossOf(theirs[row], truth),
    );
    expect(Math.abs(mean(gaps))).toBeLessThan((3 * deviation(gaps)) / Math.sqrt(3000));
    // Paired errors grow with disagreement, so the predictions themselves must be close too.
    expect(mean(ours, (found, row) => Math.abs(found[0] - theirs[row][0]))).toBeLessThan(0.05);
  },
);
