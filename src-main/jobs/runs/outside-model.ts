import type { RunCode, RunContext } from '../run.ts';
import { trustedModel } from './model-folder.ts';
import { trainAndMeasure } from './train.ts';

const WARNING = "This model was trained elsewhere, perhaps on today's test events, which would flatter it.";

export const outsideModelRun: RunCode<'outsideModel'> = ({ copy }, context) => {
  const { classifier, training } = trustedModel(copy);
  const choice = { learner: training.learner, settings: training.settings };
  return trainAndMeasure(choice, context as RunContext, () => ({ classifier, notes: [WARNING] }));
};
