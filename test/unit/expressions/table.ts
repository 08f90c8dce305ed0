import { DuckDBInstance } from '@duckdb/node-api';
import { compileCut, compileExpression } from '../../../src-main/expressions/compile.ts';

const SQL_TYPES = {
  bool: 'BOOLEAN',
  int32: 'INTEGER',
  int64: 'BIGINT',
  uint64: 'UBIGINT',
  float32: 'FLOAT',
  float64: 'DOUBLE',
  text: 'VARCHAR',
};

function sqlOf(value) {
  if (value === null) return 'NULL';
  return Array.isArray(value)
    ? `[${value.map(sqlOf).join(', ')}]`
    : `'${String(value).replaceAll("'", "''")}'`;
}

/** A table in DuckDB to evaluate expressions on. Each column is `[name, type, values]`, and `type[]` is a list. */
export async function tableOf(columns) {
  const connection = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
  const operands = new Map(
    columns.map(([name, type], index) => [
      name,
      { sql: `c${index}`, type: type.replace('[]', ''), list: type.endsWith('[]') },
    ]),
  );
  for (const [name, operand] of operands) operand.sizes = operands.get(`${name}.sizes`)?.sql;
  const definitions = [...operands.values()].map(
    ({ sql, type, list }) => `${sql} ${SQL_TYPES[type]}${list ? '[]' : ''}`,
  );
  await connection.run(`CREATE TABLE events (entry BIGINT, ${definitions.join(', ')})`);
  const rows = columns[0][2].map(
    (_, row) => `(${row}, ${columns.map(([, , values]) => sqlOf(values[row])).join(', ')})`,
  );
  await connection.run(`INSERT INTO events VALUES ${rows.join(', ')}`);

  const scope = {
    column: (name) => operands.get(name),
    names: () => operands.keys(),
    objectIndex: null,
  };
  const select = async (sql) =>
    (await connection.runAndReadAll(`SELECT ${sql} FROM events ORDER BY entry`)).getColumnsJS()[0];
  return {
    scope,
    values: (text, objectIndex = null) => select(compileExpression(text, { ...scope, objectIndex }).sql),
    passes: (text) => select(compileCut(text, scope)),
  };
}

/** Booleans and integers as plain numbers, through lists. */
export function asNumbers(value) {
  if (Array.isArray(value)) return value.map(asNumbers);
  return value === null ? null : Number(value) + 0;
}
