import { isOutOfFold } from '../../contract/runs/train.ts';
import { scoringRecipe } from '../apply/inputs.ts';
import { readAnyModel } from '../../formats/imports/index.ts';
import { writeModel } from '../../formats/model-file.ts';
import type { RunCode, RunContext } from '../run.ts';
import { modelPath, storedModel } from './model-folder.ts';
import { trainAndMeasure } from './train.ts';

const WARNING = "This model was trained elsewhere, perhaps on today's test events, which would flatter it.";

export const modelCopyRun: RunCode<'modelCopy'> = async ({ path }, { folder }) => {
  const { model } = await readAnyModel(path);
  await writeModel(modelPath(folder), model);
  return scoringRecipe(model);
};

export const outsideModelRun: RunCode<'outsideModel'> = ({ notes }, context) => {
  const { classifier, training } = storedModel(context.used[0].folder);
  const choice = { learner: training.learner, settings: training.settings };
  return trainAndMeasure(choice, context as RunContext, () => ({
    classifier,
    notes: isOutOfFold(choice) ? [] : [WARNING, ...notes],
  }));
};
