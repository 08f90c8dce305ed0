import type { InputMatch } from '../../contract/data/views.ts';
import { InputError } from '../../contract/errors.ts';
import { needsEventId } from '../../contract/model/classifier.ts';
import type { Model } from '../../contract/model/file.ts';
import type { Recipe } from '../../contract/recipe.ts';
import { nearestName } from '../../expressions/names.ts';
import { tablesByFile } from '../guesses/samples.ts';
import { unknownColumn } from '../patterns.ts';
import { recipeInputs } from '../recipe.ts';
import { type NamedColumns, namedColumns } from '../recipe-sql.ts';
import type { Catalogue, StoredTable } from '../store/catalogue.ts';
import { listed } from '../wording.ts';

type Renames = Recipe['renames'];

const MOST_RENAMES_OFFERED = 50;

/** The same tables as opening the files would read, in order. */
export async function tablesToScore(catalogue: Catalogue, paths: string[]): Promise<StoredTable[]> {
  return (await catalogue.expand(paths)).flatMap((found) =>
    tablesByFile(found).flatMap(({ chosen }) => chosen),
  );
}

/** The model's recipe, with the event ID only if scoring needs it. */
export function scoringRecipe({ recipe, classifier }: Model): Recipe {
  return needsEventId(classifier) ? recipe : { ...recipe, eventId: null };
}

/** The user's renames come after the model's own, and so win. */
export function columnsFor({ info }: StoredTable, recipe: Recipe, renames: Renames): NamedColumns {
  const byUser = new Set(renames.map(({ to }) => to));
  return namedColumns(info.columns, [...recipe.renames.filter(({ to }) => !byUser.has(to)), ...renames]);
}

function missingFrom(table: StoredTable, recipe: Recipe, renames: Renames): InputMatch['missing'] {
  const columns = columnsFor(table, recipe, renames);
  const inputs = new Set(recipeInputs(recipe));
  const spare = [...columns].filter(([name]) => !inputs.has(name)).map(([, column]) => column.name);
  return [...inputs]
    .filter((name) => !columns.has(name))
    .map((name) => ({ name, nearest: nearestName(name, spare) ?? null }));
}

export function matchInputs(model: Model, tables: StoredTable[], renames: Renames): InputMatch {
  const recipe = scoringRecipe(model);
  const missing = new Map(
    tables.flatMap((table) => missingFrom(table, recipe, renames)).map((input) => [input.name, input]),
  );
  const [first, ...others] = tables.map(({ info }) => new Set(info.columns.map(({ name }) => name)));
  return {
    columns: [...first].filter((name) => others.every((names) => names.has(name))),
    missing: [...missing.values()],
  };
}

export function checkInputs(recipe: Recipe, tables: StoredTable[], renames: Renames): void {
  const stored = new Set(tables.flatMap(({ info }) => info.columns.map(({ name }) => name)));
  for (const { from } of renames) if (!stored.has(from)) throw unknownColumn(from, [...stored]);
  for (const table of tables) {
    const missing = missingFrom(table, recipe, renames);
    if (missing.length === 0) continue;
    const { path, tree } = table.location;
    const names = missing.map(
      ({ name, nearest }) => `"${name}"${nearest ? ` (the nearest is "${nearest}")` : ''}`,
    );
    const flags = missing.flatMap(({ name, nearest }) => (nearest ? `--rename ${nearest}=${name}` : []));
    const lead = flags.length > 1 ? 'If they are the same, rename them' : 'If it is the same, rename it';
    const remedy = flags.length > 0 ? ` ${lead}: ${flags.slice(0, MOST_RENAMES_OFFERED).join(' ')}` : '';
    throw new InputError(
      `The model needs ${listed(names)}, which ${path}${tree ? `:${tree}` : ''} lacks.${remedy}`,
    );
  }
}
