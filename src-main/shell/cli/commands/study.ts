import { InputError } from '../../../contract/errors.ts';
import { type ChosenCut, loosestCut } from '../../../contract/models.ts';
import { parseInput } from '../../../contract/parse.ts';
import { runKinds, type RunName } from '../../../contract/runs/index.ts';
import type { Engine } from '../../../engine/engine.ts';
import { type StatedModel, statedModelSchema } from '../../../engine/flags/model.ts';
import { orderModel } from '../../../engine/stated-model.ts';
import type { Command } from '../command.ts';
import { loadForTraining } from '../setup.ts';

type Options = Record<string, unknown>;

/** Trains the models that a study is of, and chooses the cut that it is at. */
async function withModels(
  engine: Engine,
  kind: RunName,
  given: Options,
  design?: StatedModel,
): Promise<Options> {
  const { shape } = runKinds[kind].options as {
    shape: Record<string, { isOptional(): boolean } | undefined>;
  };
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(shape, name));
  if (unknown !== undefined)
    throw new InputError(`${kind} has no option "${unknown}". It has: ${Object.keys(shape).join(', ')}.`);
  if (design && !shape.model) throw new InputError(`${kind} studies no model, so it takes no --design.`);
  if (!design && shape.model?.isOptional() !== false) return given;
  const rival = given.other ? parseInput(statedModelSchema, given.other, 'other') : undefined;
  const id = await orderModel(engine, design);
  await engine.api.runResult({ id });
  const cutOf = kind === 'mismodelling' ? loosestCut : ({ score }: ChosenCut): number => score;
  const cut = shape.cut && (given.cut ?? cutOf(await engine.api.chosenCut({ id })));
  return { ...given, model: id, cut, other: rival && (await orderModel(engine, rival)) };
}

export const study: Command<'study'> = async (engine, { kind, option = [], ...flags }) => {
  const given = Object.fromEntries(option);
  await loadForTraining(engine, flags);
  const json = {
    [kind]: await engine.runs.start(kind, await withModels(engine, kind, given, flags.design)).result,
  };
  return { json, text: JSON.stringify(json, null, 2) };
};
