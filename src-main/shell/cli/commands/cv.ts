import { figuresOf } from '../../../statistics/comparison.ts';
import { totalOf } from '../../../statistics/cuts.ts';
import { orderModel } from '../../../engine/stated-model.ts';
import type { Command } from '../command.ts';
import { withFindings } from '../findings.ts';
import { loadData, setLearner } from '../setup.ts';
import { fixed, paragraphs, table, withError } from '../text.ts';

export const cv: Command<'cv'> = async (engine, flags) => {
  await setLearner(engine, flags);
  await loadData(engine, flags);
  const { result } = await engine.runs.complete('crossValidate', {
    model: flags.design && (await orderModel(engine, flags.design)),
    folds: flags.folds,
    repeats: flags.repeats,
  });
  const { auc, accuracy, folds, outOfFold } = result;
  const rows = totalOf(outOfFold.cuts.signal.rows) + totalOf(outOfFold.cuts.background.rows);
  return withFindings(engine, {
    json: { ...result, outOfFold: figuresOf(outOfFold) },
    text: paragraphs(
      table(
        ['Fold', 'AUC', 'Accuracy'],
        [
          ...folds.map((fold, index) => [index + 1, fixed(fold.auc), fixed(fold.accuracy)]),
          ['Mean ± sd', withError(auc.mean, auc.sd), withError(accuracy.mean, accuracy.sd)],
        ],
      ),
      `On the ${rows} training events${result.equalSignals ? ', with the signals weighted equally' : ''}. --test-fraction 0 holds none back.`,
    ),
  });
};
