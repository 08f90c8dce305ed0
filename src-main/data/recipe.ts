import { type Analysis, eventNumberOf } from '../contract/analysis.ts';
import { quoteName } from '../contract/expressions.ts';
import type { Recipe } from '../contract/recipe.ts';
import type { ValueType } from '../contract/sources.ts';
import { columnsOf } from '../expressions/names.ts';

/** The steps of a recipe that make columns, before any is cut on or chosen. */
export type Definitions = Pick<Recipe, 'renames' | 'sentinels' | 'objects' | 'formulas'>;

const MOST_REMEMBERED = 100_000;
const remembered = new Map<string, string[]>();

/** Every edit asks again for each column of each run, and parsing was a fifth of the time of a click on a wide table. */
function columnsIn(expression: string): string[] {
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  const columns = remembered.get(expression) ?? columnsOf(expression);
  remembered.set(expression, columns);
  return columns;
}

/** Every column that the expressions read, directly or through formulas. */
export function columnsBehind({ formulas }: Definitions, expressions: readonly string[]): Set<string> {
  const used = new Set(expressions.flatMap(columnsIn));
  if (formulas.length === 0) return used;
  const byName = new Map(formulas.map(({ name, expression }) => [name, expression]));
  // A set's iterator also visits what is added on the way.
  for (const name of used) {
    const expression = byName.get(name);
    if (expression !== undefined) for (const column of columnsIn(expression)) used.add(column);
  }
  return used;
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
  };
}

/** The columns that a recipe reads from a file, by their names after renaming. */
export function recipeInputs(recipe: Recipe): string[] {
  const named = [...recipe.features, recipe.objects, recipe.eventId].filter((name) => name !== null);
  const formulas = new Set(recipe.formulas.map(({ name }) => name));
  return [...columnsBehind(recipe, [...named.map(quoteName), ...recipe.cuts])].filter(
    (name) => !formulas.has(name),
  );
}

/** The values that stand for "missing" in a column. One declared for every column leaves formulas alone. */
export function sentinelsOf({ sentinels }: Definitions, name: string, stored: boolean): number[] {
  return sentinels.filter(({ columns }) => columns?.includes(name) ?? stored).map(({ value }) => value);
}

/** The sentinels as a column of this type holds them. */
export function sentinelsAs(type: ValueType, values: number[]): number[] {
  if (type === 'text' || type === 'bool') return [];
  return [...new Set(type === 'float32' ? values.map(Math.fround) : values)];
}
