import { mean } from 'd3-array';
import { expect, test } from 'vitest';
import { designOf } from '../../src-main/contract/design.ts';
import { bestTrial } from '../../src-main/contract/runs/tune.ts';
import { memoryColumn, memoryFrame } from '../../src-main/frames/frame.ts';
import { gather } from '../../src-main/kernels/gather.ts';
import { allRows } from '../../src-main/numerics/rows.ts';
import { thinRows } from '../../src-main/frames/sampling.ts';
import { search } from '../../src-main/validation/tuning/search.ts';
import { magic, sixteenVariables, spambase } from '../support/public-frames.ts';
import { hasRealData } from '../support/real-data.ts';

const TRIALS = 30;
const SEEDS = [1, 2, 3];

function thinned(frame) {
  const rows = thinRows(allRows(frame.rowCount), 1500);
  const columns = frame.columns.map(({ name, values }) => memoryColumn(name, gather(values(), rows)));
  return memoryFrame(columns, { labels: gather(frame.labels, rows) });
}

function bestAuc(frame, choice, kind, trials, seed) {
  const input = { design: designOf(choice), search: kind, trials, over: {}, folds: 3, metric: 'auc' };
  return bestTrial(search(frame, input, { seed, finished: [], report() {}, store() {} })).auc;
}

test.skipIf(!hasRealData).each([
  { learner: 'bdt', settings: { trees: 50, patience: 0 } },
  { learner: 'svm', settings: {} },
])(
  "Bayesian search of $learner matches random search's best with half the trials",
  { timeout: 600_000 },
  (choice) => {
    const gains = [magic(), spambase(), sixteenVariables()]
      .map(thinned)
      .flatMap((frame) =>
        SEEDS.map(
          (seed) =>
            bestAuc(frame, choice, 'bayes', TRIALS / 2, seed) -
            bestAuc(frame, choice, 'random', TRIALS, seed),
        ),
      );
    // Far below the error of one cross-validated AUC on these samples, which is about 0.005.
    expect(mean(gains)).toBeGreaterThan(-0.0005);
  },
);
