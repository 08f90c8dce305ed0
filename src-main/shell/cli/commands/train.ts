import type { CommandDefinition } from '../command.ts';
import { addDataFlags, type DataFlags, loadData } from '../data-flags.ts';
import { addEvaluationFlags, applyEvaluationFlags, type EvaluationFlags } from '../evaluation-flags.ts';
import { addLearnerFlags, applyLearnerFlags, type LearnerFlags } from '../learner-flags.ts';
import { addOutputFlags, modelOutcome, type OutputFlags } from '../model-outcome.ts';

export const train: CommandDefinition<DataFlags & LearnerFlags & EvaluationFlags & OutputFlags> = {
  name: 'train',
  description: 'train a classifier, and measure it on held-out events',
  declare: (command) => addOutputFlags(addEvaluationFlags(addLearnerFlags(addDataFlags(command)))),
  async run(engine, files, flags) {
    await applyLearnerFlags(engine, flags);
    await applyEvaluationFlags(engine, flags);
    await loadData(engine, files, flags);
    return modelOutcome(engine, engine.runs.start('train', {}).id, flags);
  },
};
