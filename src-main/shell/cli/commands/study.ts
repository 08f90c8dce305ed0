import { Argument } from 'commander';
import { z } from 'zod';
import { InputError } from '../../../contract/errors.ts';
import { type ChosenCut, loosestCut } from '../../../contract/models.ts';
import { parseInput } from '../../../contract/parse.ts';
import { runKinds, type RunName } from '../../../contract/runs/index.ts';
import { settingValuesSchema } from '../../../contract/settings.ts';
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

const rivalSchema = z.object({ learner: z.string(), settings: settingValuesSchema.default({}) });

/** `other` is a learner's name, or that and its settings. */
async function trainRival(engine: Engine, other: unknown): Promise<string> {
  const { learner, settings } = parseInput(
    rivalSchema,
    typeof other === 'string' ? { learner: other } : other,
    'other',
  );
  await engine.api.edit({ edit: { settings: { [learner]: settings } } });
  return (await engine.runs.complete('train', { learner })).id;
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
  const cutOf = kind === 'mismodelling' ? loosestCut : ({ score }: ChosenCut): number => score;
  const cut = shape.cut && (given.cut ?? cutOf(await engine.api.chosenCut({ id })));
  return { ...given, model: id, cut, other: given.other && (await trainRival(engine, given.other)) };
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
