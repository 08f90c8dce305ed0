// The commands that work on a model's file.
import { cutLines } from '../../../contract/exports.ts';
import { InputError } from '../../../contract/errors.ts';
import { classNames } from '../../../contract/runs/train.ts';
import { refuseReweighter } from '../../../contract/target.ts';
import { figuresOf, headline } from '../../../statistics/comparison.ts';
import type { Command } from '../command.ts';
import { fitOutcome } from '../fit-outcome.ts';
import { cutOutcome, performanceTable } from '../model-outcome.ts';
import { rivalsOutcome } from '../rivals.ts';
import { scoredAtText } from '../routing.ts';
import { loadForEvaluation } from '../setup.ts';
import { paragraphs } from '../text.ts';

export const evaluate: Command<'evaluate'> = async (engine, { model: path, at, ...flags }) => {
  const { readAnyModel } = await import('../../../formats/imports/index.ts');
  const { cut, target, recipe } = (await readAnyModel(path)).model;
  refuseReweighter(target, path);
  if (at && (at.name !== recipe.parameter?.name || at.values.length > 1))
    throw new InputError(
      recipe.parameter
        ? `Here --at takes one value of ${recipe.parameter.name}.`
        : 'The model has no parameter, so it takes no --at.',
    );
  const split = (flags.testIf ?? flags.trainCounts ?? flags.analysis) ? {} : { testFraction: 0 };
  const missing = flags.analysis ? undefined : flags.missing;
  const learned =
    flags.analysis || !target
      ? {}
      : target.kind === 'values'
        ? { target: target.expression }
        : { multiclass: true };
  await loadForEvaluation(engine, {
    cutAt: { kind: 'score', score: cut },
    ...learned,
    ...split,
    ...flags,
    missing,
  });
  const { id } = await engine.api.openModel({
    path,
    missing: flags.missing?.flat() ?? [],
    guess: flags.guesses ?? true,
    at: at?.values[0],
  });
  const result = await engine.runs.model(id);
  const { test, features, notes, scoredAt } = result;
  const figures = figuresOf(headline(result));
  const { json, text } = await cutOutcome(engine, id, result);
  const fit = await fitOutcome(engine, id, flags);
  const rivals = await rivalsOutcome(engine, id);
  return {
    json: {
      features,
      classes: classNames(result),
      ...figures,
      test: figures,
      ...rivals.json,
      scoredAt,
      cut: json,
      fit: fit?.json,
      notes,
    },
    text: paragraphs(
      performanceTable(result, test ? { test: 'Test events' } : { train: 'All events' }),
      scoredAtText(result),
      rivals.text,
      text,
      fit?.text,
      notes.join('\n'),
    ),
  };
};

export const exportModel: Command<'export'> = async (engine, { model: path, format, out, raw = false }) => {
  const exported = await engine.api.exportModel({ model: { path }, format, out, raw });
  const { files, check, notes } = exported;
  return {
    json: exported,
    text: paragraphs(
      files.map((file) => `Wrote ${file}`).join('\n'),
      [check, ...cutLines(exported), ...notes].join('\n'),
    ),
  };
};

export const importModel: Command<'import'> = async (engine, { path, out, features = null }) => {
  const imported = await engine.api.importModel({ path, out, features });
  return {
    json: imported,
    text: paragraphs(
      `Wrote ${out}, with ${imported.trees > 0 ? `${imported.trees} trees` : 'a model'} on ${imported.features.join(', ')}.`,
      [
        ...imported.notes,
        'It may have been trained on events that you test it on, which would flatter it.',
      ].join('\n'),
    ),
  };
};
