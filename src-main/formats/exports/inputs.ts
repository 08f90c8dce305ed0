// What a consumer must know to feed a model.
import { needsEventId } from '../../contract/model/classifier.ts';
import type { Model } from '../../contract/model/file.ts';
import { sentinelsOf } from '../../data/recipe.ts';
import { floatText } from '../../numerics/float32.ts';
import type { Scale } from './format.ts';

/** One line that is a string in JSON and Python, and safe in a comment of any language. */
export const quoted = (text: string): string => JSON.stringify(text);

/** For each feature, the float32 values that stand for a missing one. */
export function featureSentinels({ recipe }: Model): number[][] {
  const computed = new Set(recipe.formulas.map(({ name }) => name));
  return recipe.features.map((name) =>
    sentinelsOf(recipe, name, !computed.has(name)).map(Math.fround).filter(Number.isFinite),
  );
}

export function eventIdName({ recipe, classifier }: Model): string | null {
  return needsEventId(classifier) ? (recipe.eventId ?? 'event') : null;
}

const section = (title: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : [title, ...lines.map((line) => `  ${line}`)];

export function summaryOf(model: Model, scale: Scale): string[] {
  const { features, formulas, cuts, renames, objects } = model.recipe;
  const sentinels = featureSentinels(model).map((values) =>
    values.length > 0 ? `, missing at ${values.map(floatText).join(' or ')}` : '',
  );
  const id = eventIdName(model);
  return [
    ...section(
      'Features, in order, as float32:',
      features.map((name, index) => `${index}: ${quoted(name)}${sentinels[index]}`),
    ),
    ...section(
      'Renamed columns:',
      renames.map(({ from, to }) => `${quoted(from)} is called ${quoted(to)}`),
    ),
    ...section(
      'Formulas, in the syntax of TTree::Draw, to compute first:',
      formulas.map(({ name, expression }) => `${quoted(name)} = ${quoted(expression)}`),
    ),
    ...section(
      'A formula is missing where it is undefined or reads a missing value. These values count as missing:',
      (formulas.length > 0 ? model.recipe.sentinels : []).map(
        ({ value, columns }) => `${value} in ${columns?.map(quoted).join(', ') ?? 'every column'}`,
      ),
    ),
    ...section('Preselection, to apply first:', cuts.map(quoted)),
    ...(objects === null ? [] : [`It scores each element of the list ${quoted(objects)}.`]),
    ...(id === null
      ? []
      : [
          `It needs the integer event ID ${quoted(id)}: fold i of k scores the events whose ID modulo k is i.`,
        ]),
    'NaN stands for a missing value.',
    `The output is ${scale.meaning}. An event is signal where it is at least ${scale.cut}.`,
  ];
}
