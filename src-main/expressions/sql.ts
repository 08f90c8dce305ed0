import type { ColumnInfo, ValueType } from '../contract/sources.ts';

/** Any text as an SQL value. A NUL would end the statement, so it is spelled out. */
export function quoteText(text: string): string {
  const pieces = text.split('\0').map((piece) => `'${piece.replaceAll("'", "''")}'`);
  return pieces.length === 1 ? pieces[0] : `(${pieces.join(' || chr(0) || ')})`;
}

/** Only for the headers of a written file: DuckDB ignores case, so queries use generated names. */
export function quoteName(name: string): string {
  return `"${name.replaceAll('\0', '').replaceAll('"', '""')}"`;
}

/** A path for DuckDB to read, which would otherwise take `x[1].parquet` as a pattern. */
export function quotePath(path: string): string {
  return quoteText(path.replaceAll(/[[*?]/g, '[$&]'));
}

const SQL_TYPES: Record<ValueType, string> = {
  bool: 'BOOLEAN',
  int32: 'INTEGER',
  int64: 'BIGINT',
  uint64: 'UBIGINT',
  float32: 'FLOAT',
  float64: 'DOUBLE',
  text: 'VARCHAR',
};

export function sqlType({ type, list }: Pick<ColumnInfo, 'type' | 'list'>): string {
  return list ? `${SQL_TYPES[type]}[]` : SQL_TYPES[type];
}
