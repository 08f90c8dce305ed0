// Which of a file's trees are scored.
import { basename } from 'node:path';
import { groups } from 'd3-array';
import type { ScoringOptions } from '../../contract/apply.ts';
import { InputError } from '../../contract/errors.ts';
import { quoteName } from '../../contract/expressions.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { Location } from '../../contract/sources.ts';
import { usualTrees, variedTree } from '../../contract/variations.ts';
import { listed } from '../../contract/wording.ts';
import { matchesPattern } from '../../expressions/patterns.ts';
import { storedBehind } from '../../expressions/recipe.ts';
import { chooseTables } from '../../inspection/guesses/trees.ts';
import type { StoredTable } from '../../io/parquet/parts.ts';
import type { Catalogue } from '../../store/catalogue.ts';
import { pairFriends, withFriends } from '../../store/friends.ts';
import { columnsFor, inputsOf } from './inputs.ts';

type Choice = Pick<ScoringOptions, 'trees' | 'renames'> & Partial<Pick<ScoringOptions, 'variations'>>;

const treeOf = ({ info }: StoredTable): string => info.tree ?? '';

/** A wildcard passes over a tree that has none of the features, as `Runs` has not. A lone table has no name to match. */
function matching(all: StoredTable[], recipes: Recipe[], { trees, renames }: Choice): StoredTable[] {
  if (all[0].info.tree === null) return all;
  const hasFeatures = (table: StoredTable): boolean =>
    recipes.some((recipe) => {
      const columns = columnsFor(table, recipe, renames);
      return storedBehind(recipe, recipe.features.map(quoteName)).some((name) => columns.has(name));
    });
  const matches = (table: StoredTable, patterns: string[]): boolean =>
    patterns.some((pattern) =>
      [treeOf(table), basename(treeOf(table))].some((name) => matchesPattern(name, pattern)),
    );
  const exact = trees.filter((pattern) => !pattern.includes('*'));
  const matched = all.filter((table) => matches(table, trees));
  if (matched.length === 0)
    throw new InputError(
      `${all[0].location.path} has no tree ${trees.join(' or ')}. It holds ${listed(all.map(treeOf), 12)}.`,
    );
  const likely = matched.filter((table) => matches(table, exact) || hasFeatures(table));
  return likely.length > 0 ? likely : matched;
}

/** The chosen trees, and those that stand for them under these variations, in the file's order. */
function withVaried(
  all: StoredTable[],
  chosen: StoredTable[],
  { variations = [] }: Choice,
  findsUsual: boolean,
): StoredTable[] {
  const trees = all.map(treeOf);
  const varied = chosen
    .map(treeOf)
    .flatMap((nominal) =>
      [...variations, ...(findsUsual ? usualTrees(nominal, trees) : [])]
        .filter(({ kind }) => kind === 'tree')
        .map(({ text }) => variedTree(nominal, text, trees)),
    );
  return all.filter((table) => chosen.includes(table) || varied.includes(treeOf(table)));
}

/** For an output that keeps its trees apart: those that opening would read, their variations, and any that has every input. */
export function treesOfFile(all: StoredTable[], recipes: Recipe[], choice: Choice): StoredTable[] {
  if (choice.trees.length > 0) return withVaried(all, matching(all, recipes, choice), choice, false);
  const hasInputs = (table: StoredTable): boolean =>
    recipes.every((recipe) => {
      const columns = columnsFor(table, recipe, choice.renames);
      return [...inputsOf(recipe)].every((name) => columns.has(name));
    });
  const usual = withVaried(all, chooseTables([all]).flat(2), choice, true);
  return all.filter((table) => usual.includes(table) || hasInputs(table));
}

/** For a merged output, in order. Unless others are chosen, they are the tables that opening the files would read. */
export async function tablesToScore(
  catalogue: Catalogue,
  paths: string[],
  recipes: Recipe[],
  choice: Choice & { friends?: string[] },
): Promise<StoredTable[]> {
  const found = await catalogue.expand(paths);
  const chosen =
    choice.trees.length === 0
      ? chooseTables(found).flat()
      : found.flatMap((tables) =>
          groups(tables, ({ location }) => location.path).map(([, own]) => matching(own, recipes, choice)),
        );
  const tables = chosen.flatMap((own) =>
    withVaried(catalogue.tablesAt({ path: own[0].location.path, tree: null }), own, choice, false),
  );
  return besideFriends(
    catalogue,
    tables,
    await pairFriends(
      tables.map(({ location }) => location.path),
      choice.friends ?? [],
    ),
  );
}

export async function besideFriends(
  catalogue: Catalogue,
  tables: StoredTable[],
  pairs: Map<string, Location[]>,
): Promise<StoredTable[]> {
  const locations = await withFriends(
    catalogue,
    tables.map(({ location }) => location),
    pairs,
  );
  return locations.map((location) => catalogue.table(location));
}
