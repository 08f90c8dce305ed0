import { totalOf } from '../../../statistics/cuts.ts';
import { type CommandDefinition, integerBetween } from '../command.ts';
import { addDataFlags, type DataFlags, loadData } from '../data-flags.ts';
import { withFindings } from '../findings.ts';
import { addLearnerFlags, applyLearnerFlags, type LearnerFlags } from '../learner-flags.ts';
import { figuresOf } from '../model-outcome.ts';
import { fixed, paragraphs, table, withError } from '../text.ts';

export const cv: CommandDefinition<DataFlags & LearnerFlags & { folds?: number; repeats?: number }> = {
  name: 'cv',
  description: 'cross-validate a classifier on the training events',
  declare: (command) =>
    addLearnerFlags(addDataFlags(command))
      .option('--folds <n>', 'the number of folds (default: 5)', integerBetween(2, 100))
      .option('--repeats <n>', 'how often to deal new folds (default: 1)', integerBetween(1, 100)),
  async run(engine, files, flags) {
    await applyLearnerFlags(engine, flags);
    await loadData(engine, files, flags);
    const { result } = await engine.runs.complete('crossValidate', {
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
  },
};
