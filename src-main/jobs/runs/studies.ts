import { InputError } from '../../contract/errors.ts';
import type { TrainResult } from '../../contract/runs/train.ts';
import { aucDifference } from '../../metrics/auc.ts';
import { hasBothClasses } from '../../frames/classes.ts';
import { scoredEvents } from '../../metrics/scored.ts';
import { margins } from '../../models/score.ts';
import { normalCdf } from '../../numerics/normal.ts';
import { blindFrom } from '../../review/blinding.ts';
import { loneFeatures } from '../../review/lone-features.ts';
import { mismodelling } from '../../review/mismodelling.ts';
import { sculpting } from '../../review/sculpting.ts';
import { dependence } from '../../validation/studies/dependence.ts';
import { efficiencyCurve } from '../../validation/studies/efficiency-curve.ts';
import type { Judged } from '../../validation/studies/judged.ts';
import type { RunCode, RunContext } from '../run.ts';
import { isTestedOn, storedMargins, storedModel } from './model-folder.ts';

function judged({ frames, used: [model] }: RunContext<never>): Judged {
  const part = hasBothClasses(frames.test) ? 'test' : 'train';
  return { frame: frames[part], margins: storedMargins(model.folder, part) };
}

export const compareModelsRun: RunCode<'compareModels'> = (_, { frames: { test }, used }) => {
  if (!hasBothClasses(test)) throw new InputError('Comparing models needs test events of both classes.');
  if (!used.every(({ folder }) => isTestedOn(folder, test))) {
    throw new InputError(
      'These two models were tested on different events. Train the older one again to compare them.',
    );
  }
  const [first, second] = used.map(({ folder }) => scoredEvents(test, storedMargins(folder, 'test')));
  const difference = aucDifference(first, second);
  return {
    difference,
    p: difference.value === 0 ? 1 : 2 * normalCdf(-Math.abs(difference.value / difference.error)),
  };
};

export const efficiencyCurveRun: RunCode<'efficiencyCurve'> = ({ column, cut, bins }, context) =>
  efficiencyCurve(judged(context), column, cut, bins);

export const dependenceRun: RunCode<'dependence'> = ({ features }, { frames, used: [model] }) =>
  dependence(storedModel(model.folder).classifier, frames.train, features);

export const loneFeaturesRun: RunCode<'loneFeatures'> = (_, { frames }) => loneFeatures(frames.train);

export const sculptingRun: RunCode<'sculpting'> = ({ cut, spectators }, context) => {
  const events = judged(context);
  const { features } = context.used[0].result as TrainResult;
  return spectators.map((spectator) => sculpting(events, spectator, cut, features));
};

export const mismodellingRun: RunCode<'mismodelling'> = ({ cut }, context) => {
  const { data } = context.frames;
  const { classifier } = storedModel(context.used[0].folder);
  const events = { simulation: judged(context), data: { frame: data, margins: margins(classifier, data) } };
  const limit = cut === null ? null : blindFrom(context.used[0].result as TrainResult, cut);
  return mismodelling(events, limit, context);
};
