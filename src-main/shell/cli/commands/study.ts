import { Argument } from 'commander';
import { InputError } from '../../../contract/errors.ts';
import { runKinds, type RunName } from '../../../contract/runs/index.ts';
import type { Engine } from '../../../engine/engine.ts';
import { type CommandDefinition, splitPair } from '../command.ts';
import { addDataFlags, type DataFlags, loadData } from '../data-flags.ts';
import { addEvaluationFlags, applyEvaluationFlags, type EvaluationFlags } from '../evaluation-flags.ts';
import { addLearnerFlags, applyLearnerFlags, type LearnerFlags } from '../learner-flags.ts';

type Options = Record<string, unknown>;

/** Numbers, lists and objects are written as JSON, and anything else is text. */
function readOption(pair: string): [string, unknown] {
  const [name, text] = splitPair('--option', pair);
  try {
    return [name, JSON.parse(text)];
  } catch {
    return [name, text];
  }
}

/** Trains the models that a study is of, and chooses the cut that it is at. */
async function withModels(engine: Engine, kind: RunName, given: Options): Promise<Options> {
  const { shape } = runKinds[kind].options as {
    shape: Record<string, { isOptional(): boolean } | undefined>;
  };
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(shape, name));
  if (unknown !== undefined)
    throw new InputError(`${kind} has no option "${unknown}". It has: ${Object.keys(shape).join(', ')}.`);
  if (shape.model?.isOptional() !== false) return given;
  const { id } = await engine.runs.complete('train', {});
  const other =
    typeof given.other === 'string'
      ? await engine.runs.complete('train', { learner: given.other })
      : undefined;
  const cut = shape.cut && (given.cut ?? (await engine.api.chosenCut({ id })).score);
  return { ...given, model: id, other: other?.id, cut };
}

export const study: CommandDefinition<DataFlags & LearnerFlags & EvaluationFlags & { option?: string[] }> = {
  name: 'study',
  description: 'print the numbers behind any plot of the app, as JSON',
  declare: (command) =>
    addEvaluationFlags(
      addLearnerFlags(
        addDataFlags(command.addArgument(new Argument('<kind>').choices(Object.keys(runKinds)))),
      ),
    ).option('--option <name=value...>', 'options of the study'),
  async run(engine, [name, ...files], flags) {
    const kind = name as RunName;
    const given = Object.fromEntries((flags.option ?? []).map(readOption));
    await applyLearnerFlags(engine, flags);
    await applyEvaluationFlags(engine, flags);
    await loadData(engine, files, flags);
    const json = { [kind]: await engine.runs.start(kind, await withModels(engine, kind, given)).result };
    return { json, text: JSON.stringify(json, null, 2) };
  },
};
