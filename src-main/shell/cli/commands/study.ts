import {
  type Diagnostic,
  type DiagnosticName,
  diagnostics,
  optionsFor,
} from '../../../contract/diagnostics.ts';
import { InputError, parseInput } from '../../../contract/errors.ts';
import { runKinds } from '../../../contract/runs/index.ts';
import { type StatedModel, statedModelSchema } from '../../../contract/stated-model.ts';
import { TARGET_WORDS } from '../../../contract/target.ts';
import type { Engine } from '../../../engine/engine.ts';
import { orderModel } from '../../../engine/stated-model.ts';
import type { Command } from '../command.ts';
import { loadForTraining } from '../setup.ts';

type Options = Record<string, unknown>;

/** Trains the models that a study is of, and fills in the options that its diagnostic declares. */
async function withModels(
  engine: Engine,
  diagnostic: Diagnostic,
  given: Options,
  design?: StatedModel,
): Promise<object | null> {
  const { kind } = diagnostic;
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
  const cut = diagnostic.cut && given.cut === undefined ? await engine.api.chosenCut({ id }) : undefined;
  const { diagnosedModel } = await import('../../../engine/models.ts');
  const model = await diagnosedModel(engine, id, cut);
  if (diagnostic.targets?.includes(model.target) === false)
    throw new InputError(`${kind} does not apply to ${TARGET_WORDS[model.target]}.`);
  return optionsFor(diagnostic, model, { ...given, other: rival && (await orderModel(engine, rival)) });
}

export const study: Command<'study'> = async (engine, { kind, option = [], ...flags }) => {
  const given = Object.fromEntries(option);
  await loadForTraining(engine, flags);
  // Any other kind of run is taken as a diagnostic that declares nothing.
  const diagnostic: Diagnostic = diagnostics[kind as DiagnosticName] ?? { kind, cost: 'slow' };
  const options = await withModels(engine, diagnostic, given, flags.design);
  const json = { [kind]: await engine.runs.start(diagnostic.kind, options).result };
  return { json, text: JSON.stringify(json, null, 2) };
};
