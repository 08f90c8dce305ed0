// From a file's own columns to a model's inputs, as steps that each target spells in its own way.
import { InputError } from '../../../contract/errors.ts';
import { quoteName } from '../../../contract/expressions.ts';
import type { Model } from '../../../contract/model/file.ts';
import type { InputColumn, Recipe } from '../../../contract/recipe.ts';
import { parseExpression } from '../../../expressions/parse.ts';
import { recipeInputs } from '../../../expressions/recipe.ts';
import { type Expression, partsOf } from '../../../expressions/syntax.ts';
import { HIGHEST_FLOAT } from '../../../numerics/float32.ts';
import { throughAliases } from '../../../store/named-columns.ts';
import { RecipeSql } from '../../../store/recipe-sql.ts';
import { eventIdName } from '../inputs.ts';
import { type Limbs, limbsOf } from './integers.ts';
import { ALWAYS, asInteger, isText, type NumberTerm } from './terms.ts';
import { abs, all, equal, less, missingIf, schedule, type Value, where } from './values.ts';
import { Walk } from './walk.ts';

/** Any number is passed as a double, but for a 64-bit integer whose last digits count. */
export type Input = InputColumn & { passedAs: 'double' | 'int64' | 'uint64' | 'text' };

export interface Computation {
  /** With the event ID only if scoring needs it. */
  recipe: Recipe;
  inputs: Input[];
  /** Every step that the rest needs. */
  steps: Value[];
  /** Within the range of float32, and with NaN for a sentinel. */
  features: Value[];
  passes: Value;
  /** It passes, and has an event ID if one is needed. */
  scored: Value;
  /** 0 where there is none. */
  event: Limbs | null;
  /** Where the rows are objects, their number. The rest then vary with the position. */
  objects: Value | null;
}

/** Whether there is more to do than to pass the features in order. */
export const computesAnything = (recipe: Recipe): boolean =>
  expressionsOf(recipe).length > 0 || recipe.objects !== null;

const isAlias = ({ alias }: InputColumn): boolean => alias !== undefined;

export const expressionsOf = ({ formulas, cuts, columns = [] }: Recipe): string[] => [
  ...columns.flatMap(({ alias }) => alias ?? []),
  ...formulas.map(({ expression }) => expression),
  ...cuts,
];

const suggestsType = (part: Expression): boolean =>
  part.kind === 'element' ||
  (part.kind === 'literal' && typeof part.value === 'string') ||
  (part.kind === 'call' && part.name.endsWith('$') && part.name !== 'Alt$');

/** A model that was imported, or saved before types were, is taken to read plain numbers unless it shows otherwise. */
function columnsOf(recipe: Recipe): InputColumn[] {
  const known = new Map(recipe.columns?.map((column) => [column.name, column]));
  const isPlain = (): boolean =>
    recipe.objects === null &&
    !expressionsOf(recipe).some((text) => partsOf(parseExpression(text)).some(suggestsType));
  const names = throughAliases(known, recipeInputs(recipe));
  if (!names.every((name) => known.has(name)) && !isPlain())
    throw new InputError(
      'the model does not record which columns hold lists or text, until it is trained again',
    );
  return names.map(
    (name) =>
      known.get(name) ?? {
        name,
        stored: recipe.renames.find(({ to }) => to === name)?.from ?? name,
        type: name === recipe.eventId ? 'int64' : 'float64',
        list: false,
      },
  );
}

export function recipeSql(recipe: Recipe, columns: InputColumn[]): RecipeSql {
  const all = [...(recipe.columns?.filter(isAlias) ?? []), ...columns];
  return new RecipeSql(recipe, new Map(all.map((column) => [column.name, column])));
}

function eventOf(walk: Walk, name: string): { known: Value; limbs: Limbs } {
  const term = walk.row(name);
  if (isText(term)) throw new InputError(`the event ID "${name}" is text`);
  const id = asInteger(term);
  const known = equal(id.real, term.real);
  return { known, limbs: limbsOf(id).map((limb) => where(known, limb, 0)) as Limbs };
}

/** Where it cannot be done, it throws an `InputError` whose message follows "as". */
export function computationOf(model: Model): Computation {
  const recipe = { ...model.recipe, eventId: eventIdName(model) };
  const columns = columnsOf(recipe);
  if (columns.length === 0) throw new InputError('the model reads no column');
  const sql = recipeSql(recipe, columns);
  const walk = new Walk(recipe, new Map(columns.map((column) => [column.name, column])), sql);
  for (const { name } of columns) walk.length(name);
  for (const name of recipe.features) sql.feature(name);
  for (const cut of recipe.cuts) sql.cut(cut);
  if (recipe.eventId !== null) sql.weight(`isnan(${quoteName(recipe.eventId)})`);

  const features = recipe.features.map((name) => {
    const { real } = walk.row(name, true) as NumberTerm;
    return missingIf(less(HIGHEST_FLOAT, abs(real)), real);
  });
  const passes = recipe.cuts.length > 0 ? all(...recipe.cuts.map((cut) => walk.passes(cut))) : ALWAYS;
  const id = recipe.eventId === null ? null : eventOf(walk, recipe.eventId);
  const scored = id ? all(passes, id.known) : passes;
  const objects = recipe.objects === null ? null : (walk.length(recipe.objects) as Value);

  const { steps, stepOf } = schedule([
    ...features,
    scored,
    ...(id?.limbs ?? []),
    ...(objects ? [objects] : []),
  ]);
  const exact = new Set(
    steps.flatMap((step) => (step.kind === 'reading' && step.name === 'low' ? [step.column] : [])),
  );
  const passedAs = (column: InputColumn): Input['passedAs'] =>
    column.type === 'text' || exact.has(column) ? (column.type as Input['passedAs']) : 'double';
  return {
    recipe,
    inputs: columns
      .filter((column) => !isAlias(column))
      .map((column) => ({ ...column, passedAs: passedAs(column) })),
    steps,
    features: features.map(stepOf),
    passes: stepOf(passes),
    scored: stepOf(scored),
    event: id && (id.limbs.map(stepOf) as Limbs),
    objects: objects && stepOf(objects),
  };
}

/** Why a target that takes one value for each column cannot do it. */
export function listObstacle({ inputs, steps }: Computation): string | undefined {
  const list = inputs.find((input) => input.list);
  if (list) return `"${list.stored}" is a list`;
  return steps.some(({ kind }) => kind === 'reduction') ? 'a formula loops' : undefined;
}
