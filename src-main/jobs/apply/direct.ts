// Where a recipe only names a ROOT file's branches, they go straight to the model, and are not stored for DuckDB first.
import { ReadableStream } from 'node:stream/web';
import type { Recipe } from '../../contract/recipe.ts';
import type { ColumnInfo } from '../../contract/sources.ts';
import { asFeature } from '../../kernels/stored.ts';
import { isNumber } from '../../selection/schema.ts';
import { readColumns } from '../../io/open.ts';
import type { Batch, BatchColumn } from '../../io/batch.ts';
import { sentinelsAs, sentinelsOf } from '../../expressions/recipe.ts';
import type { NamedColumns } from '../../store/recipe-sql.ts';
import type { StoredTable } from '../../store/catalogue.ts';
import type { Entries, Inputs, Streams } from './source.ts';

/** Null where the recipe computes anything, or a column needs converting. */
export function directStreams(
  table: StoredTable,
  recipe: Recipe,
  named: NamedColumns,
  copied: ColumnInfo[],
): Streams | null {
  const { formulas, cuts, objects, eventId } = recipe;
  const features = recipe.features.flatMap((name) => named.get(name) ?? []);
  const isBranch = ({ name, type, list }: ColumnInfo): boolean =>
    table.info.columns.some((column) => column.name === name && column.type === type && column.list === list);
  const plain = formulas.length === 0 && cuts.length === 0 && objects === null && eventId === null;
  const numeric = features.every(isNumber);
  if (table.parts.length > 0 || !plain || !numeric || !copied.every(isBranch)) return null;

  const names = [...new Set([...features, ...copied].map(({ name }) => name))];
  const pick = ({ columns }: Batch, wanted: ColumnInfo[]): BatchColumn[] =>
    wanted.map(({ name }) => columns[names.indexOf(name)]);
  const sentinels = recipe.features.map((name, index) =>
    sentinelsAs(features[index].type, sentinelsOf(recipe, name)),
  );
  const [forInputs, forEntries] = ReadableStream.from(readColumns(table.location, names)).tee();

  async function* inputs(): AsyncGenerator<Inputs> {
    for await (const batch of forInputs.values({ preventCancel: true })) {
      const values = pick(batch, features).map(({ values }, index) =>
        asFeature(values as NodeJS.TypedArray, features[index].type, sentinels[index]),
      );
      yield { rows: batch.rows, features: values, passed: null, eventIds: null };
    }
  }
  async function* entries(): AsyncGenerator<Entries> {
    for await (const batch of forEntries.values({ preventCancel: true }))
      yield { rows: batch.rows, columns: pick(batch, copied), objects: null };
  }
  return { inputs: inputs(), entries: entries() };
}
