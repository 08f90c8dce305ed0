// What a consumer must know to feed a model.
import { groups, range } from 'd3-array';
import { quoteName } from '../../contract/expressions.ts';
import { type Classifier, needsEventId } from '../../contract/model/classifier.ts';
import type { Model } from '../../contract/model/file.ts';
import { valueText } from '../../contract/routing.ts';
import { columnsBehind, sentinelLiterals, sentinelsOf } from '../../expressions/recipe.ts';
import { hasMasks, unmasked } from '../../expressions/unmask.ts';
import { floatText } from '../../numerics/float32.ts';
import type { Scale } from './target.ts';

/** One line that is a string in JSON and Python, and safe in a comment of any language. */
export const quoted = (text: string): string => JSON.stringify(text);

/** For each feature, the float32 values that stand for a missing one. */
export function featureSentinels({ recipe }: Model): number[][] {
  return recipe.features.map((name) => sentinelsOf(recipe, name).map(Math.fround).filter(Number.isFinite));
}

/** The same for our own readers, as neither XGBoost nor TMVA has a place for them. */
export function sentinelsJson({ recipe }: Model): string {
  const pairs = recipe.features.flatMap((name) =>
    sentinelsOf(recipe, name).map((value) => ({ name, value })),
  );
  return JSON.stringify(
    groups(pairs, ({ value }) => value).map(([value, same]) => ({
      value,
      columns: same.map(({ name }) => name),
    })),
  );
}

/** The formulas and the preselection as ROOT can compute them from the file's own values. */
export function plainExpressions({ recipe }: Model): Pick<Model['recipe'], 'formulas' | 'cuts'> {
  const masking = new Set(
    recipe.formulas.filter(({ expression }) => hasMasks(expression)).map(({ name }) => name),
  );
  const gaps = {
    sentinelsOf: (name: string) => sentinelLiterals(recipe, name),
    isMasked: (name: string) => [...columnsBehind(recipe, [quoteName(name)])].some((it) => masking.has(it)),
  };
  return {
    formulas: recipe.formulas.map(({ name, expression }) => ({
      name,
      expression: unmasked(expression, 'formula', gaps),
    })),
    cuts: recipe.cuts.map((cut) => unmasked(cut, 'cut', gaps)),
  };
}

/** An export is passed the value of its parameter, as it is passed a column. */
export function withParameterPassed(model: Model): Model {
  const { recipe } = model;
  const { parameter, formulas, columns } = recipe;
  const fixed = formulas.find(({ name }) => name === parameter?.input);
  if (!fixed) return model;
  const { name, expression } = fixed;
  return {
    ...model,
    cutFor: `${model.cutFor ?? 'signal'} at ${parameter?.name} = ${expression}`,
    recipe: {
      ...recipe,
      formulas: formulas.filter((formula) => formula !== fixed),
      columns: columns && [...columns, { name, stored: name, type: 'float64', list: false }],
    },
  };
}

/** For our own readers too: what the outputs mean, as JSON, or nothing for a plain score. */
export const targetJson = ({ target, classifier: { discriminant } }: Model): string | undefined =>
  target && JSON.stringify({ target, discriminant });

export function eventIdName({ recipe, classifier }: Model): string | null {
  return needsEventId(classifier) ? (recipe.eventId ?? 'event') : null;
}

/** A model that stands alone, with the features behind its inputs, and the ID and categories of an event that it scores. */
export interface Member {
  classifier: Classifier;
  features: number[];
  event: number | null;
  categories: [feature: number, value: number][];
}

export function loneMembers({ classifier: whole, recipe }: Model): Member[] {
  function within(member: Member): Member[] {
    const { features, categories } = member;
    const { predictor } = member.classifier;
    switch (predictor.kind) {
      case 'folds':
        return predictor.members.flatMap((classifier, event) => within({ ...member, classifier, event }));
      case 'categories':
        return predictor.members.flatMap((classifier, at) =>
          within({
            ...member,
            classifier,
            categories: [...categories, [features[predictor.input], predictor.values[at] ?? NaN]],
          }),
        );
      case 'ensemble':
        return predictor.members.flatMap(({ classifier, inputs }) =>
          within({ ...member, classifier, features: inputs.map((input) => features[input]) }),
        );
      default:
        return [member];
    }
  }
  return within({ classifier: whole, features: range(recipe.features.length), event: null, categories: [] });
}

const section = (title: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : [title, ...lines.map((line) => `  ${line}`)];

/** What the output is, and how the cut applies to it. */
export function outputSentence({ classifier: { discriminant } }: Model, { meaning, cut }: Scale): string {
  const output = `The output is ${meaning}.`;
  if (cut === null) return output;
  if (!discriminant) return `${output} An event is signal where it is at least ${cut}.`;
  const [signal, background] = [discriminant.signal, discriminant.background].map((weights) =>
    weights.flatMap((weight, label) => (weight > 0 ? `${weight} p[${label}]` : [])).join(' + '),
  );
  return `${output} From the probabilities p, with S = ${signal} and B = ${background}, an event is signal where S / (S + B) is at least ${cut}.`;
}

export function summaryOf(model: Model, scale: Scale): string[] {
  const { features, renames, objects, parameter } = model.recipe;
  const { formulas, cuts } = plainExpressions(model);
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
      "Formulas, in the syntax of TTree::Draw, that make the features from the file's own values:",
      formulas.map(({ name, expression }) => `${quoted(name)} = ${quoted(expression)}`),
    ),
    ...section('Preselection:', cuts.map(quoted)),
    ...(objects === null ? [] : [`It scores each element of the list ${quoted(objects)}.`]),
    ...(id === null
      ? []
      : [
          `It needs the integer event ID ${quoted(id)}: fold i of k scores the events whose ID modulo k is i.`,
        ]),
    ...(parameter
      ? [
          `As ${quoted(parameter.input)}, pass the value of ${quoted(parameter.name)} to test, the same for every event. ` +
            `It was trained at ${parameter.values?.map(valueText).join(', ')}.`,
        ]
      : []),
    'NaN stands for a missing value.',
    outputSentence(model, scale),
    ...(model.cutFor === undefined ? [] : [`That cut was chosen for the signal ${quoted(model.cutFor)}.`]),
    ...section(
      'Working points:',
      (scale.points ?? []).map(({ name, cut, rule }) => `${name}: at least ${cut}, from ${quoted(rule)}`),
    ),
  ];
}
