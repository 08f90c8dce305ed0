import { InputError } from '../../../contract/errors.ts';
import { importancesOf } from '../../../features/importance.ts';
import { meanAuc, meanDifference, trySubset } from '../../../features/trial.ts';
import { withSignalWeights } from '../../../learners/balance.ts';
import type { Scored } from '../../../metrics/scored.ts';
import { allRows } from '../../../numerics/rows.ts';
import { validationFolds } from '../../../validation/cross-validate.ts';
import type { RunCode } from '../../run.ts';
import { storedModel } from '../model-folder.ts';

const FOLDS = 5;

export const importanceRun: RunCode<'importance'> = (model, context) => {
  const { frames, seed, used } = context;
  const frame = withSignalWeights(frames.train, model.settings);
  return importancesOf(storedModel(used[0].folder).classifier, { frame, model, seed }, context);
};

export const compareSetsRun: RunCode<'compareSets'> = ({ sets, model }, { frames, seed, report }) => {
  const frame = withSignalWeights(frames.train, model.settings);
  const names = frame.columns.map(({ name }) => name);
  const folds = validationFolds(frame, allRows(frame.rowCount), FOLDS, seed);
  const scored: Scored[][] = [];
  return sets.map((set, index) => {
    if (set.features.length === 0) throw new InputError(`The set "${set.name}" has no features to train on.`);
    const subset = names.flatMap((name, column) => (set.features.includes(name) ? column : []));
    scored[index] = folds.map((fold, done) => {
      report({ fraction: (index + done / FOLDS) / sets.length, message: set.name });
      return trySubset({ frame, model, seed }, subset, fold);
    });
    return { ...set, auc: meanAuc(scored[index]), change: meanDifference(scored[index], scored[0]) };
  });
};
