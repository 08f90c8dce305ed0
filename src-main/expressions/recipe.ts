import { type Analysis, eventNumberOf } from '../contract/analysis.ts';
import { quoteName } from '../contract/expressions.ts';
import type { Recipe } from '../contract/recipe.ts';
import type { ValueType } from '../contract/sources.ts';
import { columnsOf, pickedColumnsOf } from './names.ts';
import { getOrInsert } from '../numerics/memo.ts';

/** The steps of a recipe that make columns, before any is cut on or chosen. */
export type Definitions = Pick<Recipe, 'renames' | 'sentinels' | 'objects' | 'formulas'>;

const MAX_MEMOISED = 100_000;

/** Every edit asks again for each column of each run, and parsing was a fifth of the time of a click on a wide table. */
function memoised(namesOf: (expression: string) => string[]): typeof namesOf {
  const memo = new Map<string, string[]>();
  return (expression) => {
    if (memo.size > MAX_MEMOISED) memo.clear();
    return getOrInsert(memo, expression, () => namesOf(expression));
  };
}

const [columnsIn, pickedIn] = [columnsOf, pickedColumnsOf].map(memoised);
const formulaMaps = new WeakMap<Definitions['formulas'], Map<string, string>>();

export function expressionsByName({ formulas }: Definitions): Map<string, string> {
  return getOrInsert(formulaMaps, formulas, () => new Map(formulas.map((it) => [it.name, it.expression])));
}

/** The names, and all that `namesOf` leads to from the formulas among them. */
function throughFormulas(definitions: Definitions, names: string[], namesOf: typeof columnsIn): Set<string> {
  const byName = expressionsByName(definitions);
  const found = new Set(names);
  // A set's iterator also visits what is added on the way.
  for (const name of found) {
    const expression = byName.get(name);
    if (expression !== undefined) for (const column of namesOf(expression)) found.add(column);
  }
  return found;
}

/** Every column that the expressions read, directly or through formulas. */
export function columnsBehind(definitions: Definitions, expressions: readonly string[]): Set<string> {
  return throughFormulas(definitions, expressions.flatMap(columnsIn), columnsIn);
}

/** The same without the formulas. */
export function storedBehind(definitions: Definitions, expressions: readonly string[]): string[] {
  const formulas = expressionsByName(definitions);
  return [...columnsBehind(definitions, expressions)].filter((name) => !formulas.has(name));
}

/** Only the definitions that the expressions need, so that no other edit changes what is made from them. */
export function definitionsFor(all: Definitions, expressions: readonly string[]): Definitions {
  const { objects } = all;
  const used = columnsBehind(all, objects === null ? expressions : [quoteName(objects), ...expressions]);
  return {
    renames: all.renames.filter(({ from, to }) => used.has(to) || used.has(from)),
    sentinels: all.sentinels
      .map(({ value, columns }) => ({ value, columns: columns && columns.filter((name) => used.has(name)) }))
      .filter(({ columns }) => columns?.length !== 0),
    objects,
    formulas: all.formulas.filter(({ name }) => used.has(name)),
  };
}

export function enabledCuts({ cuts }: Analysis): string[] {
  return cuts.filter(({ enabled }) => enabled).map(({ expression }) => expression);
}

/** What a model needs of the analysis to score a new file. */
export function recipeOf(analysis: Analysis, features: readonly string[]): Recipe {
  const cuts = enabledCuts(analysis);
  const eventId = eventNumberOf(analysis);
  const named = eventId === null ? features : [...features, eventId];
  return {
    ...definitionsFor(analysis, [...named.map(quoteName), ...cuts]),
    cuts,
    features: [...features],
    eventId,
    ranges: [],
    ...(analysis.parameter &&
      features.includes(analysis.parameter.input) && { parameter: analysis.parameter }),
  };
}

/** The columns that a recipe reads from a file, by their names after renaming. */
export function recipeInputs(recipe: Recipe): string[] {
  const named = [...recipe.features, recipe.objects, recipe.eventId].filter((name) => name !== null);
  return storedBehind(recipe, [...named.map(quoteName), ...recipe.cuts]);
}

/**
 * The values that stand for "missing" in a column. A formula has those declared for it by name, and those of the
 * columns that it passes on. Any other value of it was computed, or put there on purpose.
 */
export function sentinelsOf(definitions: Definitions, name: string): number[] {
  if (definitions.sentinels.length === 0) return [];
  const formulas = expressionsByName(definitions);
  const sources = [...throughFormulas(definitions, [name], pickedIn)];
  const values = definitions.sentinels
    .filter(({ columns }) => sources.some((source) => columns?.includes(source) ?? !formulas.has(source)))
    .map(({ value }) => value);
  return [...new Set(values)];
}

/** The same, to write into a cut that must serve a column of doubles and one of floats. */
export function sentinelLiterals(definitions: Definitions, name: string): number[] {
  const values = sentinelsOf(definitions, name).flatMap((value) => [value, Math.fround(value)]);
  return [...new Set(values)].filter(Number.isFinite);
}

const DOUBLE_DIGITS = 17;

/** A double may hold a number that has been through float32, and then been printed to any number of digits. */
function spellingsOf(value: number): number[] {
  const float = Math.fround(value);
  const printed = Array.from({ length: DOUBLE_DIGITS }, (_, at) => Number(float.toPrecision(at + 1)));
  return [value, ...printed.filter((spelling) => Number.isFinite(float) && Math.fround(spelling) === float)];
}

/** The sentinels as a column of this type may hold them. */
export function sentinelsAs(type: ValueType, values: number[]): number[] {
  if (type === 'text' || type === 'bool') return [];
  if (type === 'float32') return [...new Set(values.map(Math.fround))];
  return [...new Set(type === 'float64' ? values.flatMap(spellingsOf) : values)];
}
