import { type CommandDefinition, numberBetween } from '../command.ts';
import { addDataFlags, type DataFlags, loadData } from '../data-flags.ts';
import { addEvaluationFlags, applyEvaluationFlags, type EvaluationFlags } from '../evaluation-flags.ts';
import { addOutputFlags, modelOutcome, type OutputFlags } from '../model-outcome.ts';
import { paragraphs } from '../text.ts';

export const auto: CommandDefinition<DataFlags & EvaluationFlags & OutputFlags & { seconds: number }> = {
  name: 'auto',
  description: 'select features, compare learners, tune the best, then train and review it',
  declare: (command) =>
    addOutputFlags(addEvaluationFlags(addDataFlags(command))).option(
      '--seconds <n>',
      'the time budget',
      numberBetween(1, 86_400),
      60,
    ),
  async run(engine, files, flags) {
    await applyEvaluationFlags(engine, flags, true);
    await loadData(engine, files, flags);
    const { id } = await engine.api.auto({ seconds: flags.seconds });
    const steps = engine.state.auto.steps.map(({ title, outcome }) => ({ title, outcome }));
    const { json, text } = await modelOutcome(engine, id, flags);
    return {
      json: { ...json, steps },
      text: paragraphs(steps.map(({ title, outcome }) => `${title}: ${outcome}`).join('\n'), text),
    };
  },
};
