import { fitClassifier } from '../../src-main/learners/fit.ts';
import { margins } from '../../src-main/models/score.ts';
import { allRows } from '../../src-main/numerics/rows.ts';
import { pythonPeers, type Row, timed } from './row.ts';
import { aucOn, type Shape, tables } from './table.ts';

interface LearnerRow extends Pick<Row, 'name' | 'title' | 'target'> {
  shape: Shape;
  learner: string;
  settings: object;
  /** In peers/. It is given `train`, `test`, `settings` and `timing`, and calls `bench.compare` for each peer. */
  script: string;
  /** What the clock covers. Fitting includes binning and scaling. */
  timing?: 'fit' | 'score';
}

/** A row that trains a learner on generated events, and gives its AUC on others. */
export function learnerRow({ shape, learner, settings, script, timing = 'fit', ...row }: LearnerRow): Row {
  return {
    ...row,
    ours() {
      const { train, test } = tables(shape);
      const rows = allRows(train.frame().rowCount);
      const testFrame = test.frame();
      const fit = () =>
        fitClassifier({ learner, settings }, train.frame(), rows, { seed: 1, report() {} }).classifier;
      const fitted = timing === 'fit' ? timed(fit) : { result: fit() };
      const scored = timed(() => margins(fitted.result, testFrame));
      return { seconds: (timing === 'fit' ? fitted : scored).seconds, auc: aucOn(testFrame, scored.result) };
    },
    peers() {
      const { train, test } = tables(shape);
      return pythonPeers(script, { train: train.folder, test: test.folder, settings, timing });
    },
  };
}
