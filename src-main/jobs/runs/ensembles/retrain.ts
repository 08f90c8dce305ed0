import { cpSync, writeFileSync } from 'node:fs';
import { InputError } from '../../../contract/errors.ts';
import type { Model } from '../../../contract/model/file.ts';
import { fitDesign } from '../../../learners/fit.ts';
import { allRows } from '../../../numerics/rows.ts';
import type { RunCode } from '../../run.ts';
import { marginsPath, modelPath, storedModel, trainingMargins } from '../model-folder.ts';
import { timedFit } from '../train.ts';
import { designOfResult, trainedResult } from './used-model.ts';

/** No event is left to measure the new model on, so its figures and stored margins stay the earlier model's. */
export const retrainRun: RunCode<'retrain'> = (
  { from },
  { frames, used: [earlier], folder, seed, report },
) => {
  const { labelled } = frames;
  const result = trainedResult(earlier.result);
  const { learner, settings, features, train, test, overtraining } = result;
  if (!test)
    throw new InputError('No events were held out from that model, so it is already trained on all of them.');

  const { classifier, outcome } = timedFit(() =>
    fitDesign(designOfResult(result), labelled, allRows(labelled.rowCount), { seed, report }),
  );

  const before = storedModel(earlier.folder);
  const model: Model = {
    ...before,
    classifier,
    training: { ...before.training, retrained: true },
  };
  cpSync(earlier.folder, folder, { recursive: true });
  writeFileSync(marginsPath(folder, 'train'), trainingMargins(earlier.folder, frames.train));
  writeFileSync(modelPath(folder), JSON.stringify(model));
  const events = labelled.rowCount;
  return {
    ...outcome,
    ...{ learner, settings, features, train, test, overtraining },
    curve: [],
    retrained: { from, events },
    notes: [
      `Retrained on all ${events} events. Its performance is an earlier estimate, from the model that held some out.`,
      ...outcome.notes,
    ],
  };
};
