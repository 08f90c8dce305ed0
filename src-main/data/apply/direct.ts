// A ROOT file's branches go straight to the model where the recipe only names them and are
// not stored for DuckDB first. The result is the same as `RecipeSql.feature`'s.
import { ReadableStream } from 'node:stream/web';
import type { Recipe } from '../../contract/recipe.ts';
import type { ColumnInfo } from '../../contract/sources.ts';
import { hasInfinity } from '../../kernels/unpack.ts';
import { isNumber } from '../events/schema.ts';
import { readColumns } from '../readers/index.ts';
import type { Batch, BatchColumn } from '../readers/reader.ts';
import { sentinelsOf } from '../recipe.ts';
import type { NamedColumns } from '../recipe-sql.ts';
import type { StoredTable } from '../store/catalogue.ts';
import type { Entries, Inputs, Streams } from './source.ts';

function asFeature({ values, valid }: BatchColumn, sentinels: number[]): Float32Array {
  const numbers = values as Float32Array | Float64Array | Int32Array;
  let feature = numbers instanceof Float32Array ? numbers : new Float32Array(numbers);
  const blank = (row: number): void => {
    // The branch itself may also be copied to the output, as it was read.
    if (feature === numbers) feature = feature.slice();
    feature[row] = NaN;
  };
  for (const value of sentinels) {
    const sentinel = numbers instanceof Float32Array ? Math.fround(value) : value;
    for (let row = 0; row < numbers.length; row++) if (numbers[row] === sentinel) blank(row);
  }
  if (hasInfinity(feature)) feature = feature.map((value) => (Number.isFinite(value) ? value : NaN));
  valid?.forEach((present, row) => present || blank(row));
  return feature;
}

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
  const narrow = features.every((column) => isNumber(column) && !column.type.endsWith('int64'));
  if (table.parts.length > 0 || !plain || !narrow || !copied.every(isBranch)) return null;

  const names = [...new Set([...features, ...copied].map(({ name }) => name))];
  const pick = ({ columns }: Batch, wanted: ColumnInfo[]): BatchColumn[] =>
    wanted.map(({ name }) => columns[names.indexOf(name)]);
  const sentinels = recipe.features.map((name, index) =>
    features[index].type === 'bool' ? [] : sentinelsOf(recipe, name, true),
  );
  const [forInputs, forEntries] = ReadableStream.from(readColumns(table.location, names)).tee();

  async function* inputs(): AsyncGenerator<Inputs> {
    for await (const batch of forInputs.values({ preventCancel: true })) {
      const values = pick(batch, features).map((column, index) => asFeature(column, sentinels[index]));
      yield { rows: batch.rows, features: values, passed: null, eventIds: null };
    }
  }
  async function* entries(): AsyncGenerator<Entries> {
    for await (const batch of forEntries.values({ preventCancel: true }))
      yield { rows: batch.rows, columns: pick(batch, copied), objects: null };
  }
  return { inputs: inputs(), entries: entries() };
}
