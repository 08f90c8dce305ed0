import { type DuckDBType, DuckDBTypeId, INTEGER } from '@duckdb/node-api';
import { InputError } from '../../contract/errors.ts';
import type { Report } from '../../contract/progress.ts';
import { SIZES, type TableInfo, type ValueType } from '../../contract/sources.ts';
import { Database } from '../duckdb/database.ts';
import { quotePath } from '../../expressions/sql.ts';
import type { PartColumn, TableParts } from './parts.ts';
import { checkColumnCount } from '../limits.ts';
import { uniqueNames } from '../names.ts';
import { Refusal } from '../refusal.ts';
import { checkPages, DAMAGED } from './checksums.ts';
import { readFooter } from './footer.ts';
import { withPartitions } from './partitions.ts';

const VALUE_TYPES: Partial<Record<DuckDBTypeId, ValueType>> = {
  [DuckDBTypeId.BOOLEAN]: 'bool',
  [DuckDBTypeId.TINYINT]: 'int32',
  [DuckDBTypeId.UTINYINT]: 'int32',
  [DuckDBTypeId.SMALLINT]: 'int32',
  [DuckDBTypeId.USMALLINT]: 'int32',
  [DuckDBTypeId.INTEGER]: 'int32',
  [DuckDBTypeId.UINTEGER]: 'int64',
  [DuckDBTypeId.BIGINT]: 'int64',
  [DuckDBTypeId.UBIGINT]: 'uint64',
  [DuckDBTypeId.FLOAT]: 'float32',
  [DuckDBTypeId.DOUBLE]: 'float64',
  [DuckDBTypeId.DECIMAL]: 'float64',
  [DuckDBTypeId.VARCHAR]: 'text',
  [DuckDBTypeId.UUID]: 'text',
};

interface Leaf {
  place: PartColumn;
  type: DuckDBType;
}

/** A struct's members become columns of their own, such as `muon.pt`. In a list of structs each is a list. */
function leavesOf(type: DuckDBType, place: PartColumn): Leaf[] {
  const members = place.members ?? [];
  if (type.typeId === DuckDBTypeId.STRUCT) {
    return type.entryTypes.flatMap((member, index) =>
      leavesOf(member, {
        ...place,
        name: `${place.name}.${type.entryNames[index]}`,
        members: [...members, index],
      }),
    );
  }
  if (type.typeId === DuckDBTypeId.LIST && place.listDepth === undefined) {
    return leavesOf(type.valueType, { ...place, listDepth: members.length });
  }
  if (type.typeId === DuckDBTypeId.LIST && place.innerDepth === undefined)
    return leavesOf(type.valueType, { ...place, innerDepth: members.length });
  if (place.innerDepth === undefined || !VALUE_TYPES[type.typeId]) return [{ place, type }];
  return [
    { place, type },
    { place: { ...place, name: place.name + SIZES, isSizes: true }, type: INTEGER },
  ];
}

let opened: Promise<Database> | undefined;

async function readChecked(
  path: string,
  report: Report,
): Promise<{ names: string[]; types: DuckDBType[]; entries: number }> {
  const database = await (opened ??= Database.open(null, 1));
  const scan = `read_parquet(${quotePath(path)}, hive_partitioning = false)`;
  try {
    const types = await database.columnTypes(`FROM ${scan}`);
    const footer = await readFooter(path);
    if (footer.fields.length !== types.length) throw new Refusal(DAMAGED);
    checkPages(path, footer, report);
    return { names: footer.fields.map(({ name }) => name), types, entries: footer.rows };
  } catch (error) {
    if (error instanceof InputError || error instanceof Refusal) throw error;
    // Our reader of footers takes each field's type on trust, and what JavaScript says then would not help.
    if (error instanceof TypeError) throw new Refusal(DAMAGED);
    const [detail] = (error as Error).message.split('\n');
    throw new InputError(`Cannot read ${path}: ${DAMAGED}. (${detail})`);
  }
}

/** The file itself is a part of the table. */
export async function openParquet(path: string, folder: string, report: Report): Promise<TableParts[]> {
  const { names, types, entries } = await readChecked(path, report);
  const leaves = uniqueNames(names).flatMap((name, field) => leavesOf(types[field], { name, field }));
  checkColumnCount(leaves.length);
  const info: TableInfo = { tree: null, entries, columns: [], unreadable: [] };
  const columns: PartColumn[] = [];
  for (const [index, name] of uniqueNames(leaves.map(({ place }) => place.name)).entries()) {
    const { place, type } = leaves[index];
    const valueType = VALUE_TYPES[type.typeId];
    if (valueType) {
      info.columns.push({ name, type: valueType, list: place.listDepth !== undefined });
      columns.push({ ...place, name });
    } else {
      const holds = type.typeId === DuckDBTypeId.LIST ? 'lists three deep' : `values of type ${type}`;
      info.unreadable.push({ name, reason: `it holds ${holds}` });
    }
  }
  const parts = [{ path, inPlace: true, fields: names.length, columns }];
  return [await withPartitions({ info, parts }, path, folder)];
}
