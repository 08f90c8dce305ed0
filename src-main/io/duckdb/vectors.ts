import { type DuckDBDataChunk, type DuckDBType, DuckDBTypeId, DuckDBVector } from '@duckdb/node-api';
import duckdb from '@duckdb/node-bindings';
import { type BatchColumn, pickRows, type Values } from '../batch.ts';

/** Laid out as a batch's column. UTINYINT, USMALLINT and UINTEGER also come as the arrays of their widths. */
interface ChunkColumn extends Omit<BatchColumn, 'values'> {
  values: Values | Uint16Array | Uint32Array;
}

export interface Chunk {
  rows: number;
  columns: ChunkColumn[];
}

const ARRAY_TYPES = {
  [DuckDBTypeId.BOOLEAN]: Uint8Array,
  [DuckDBTypeId.UTINYINT]: Uint8Array,
  [DuckDBTypeId.USMALLINT]: Uint16Array,
  [DuckDBTypeId.UINTEGER]: Uint32Array,
  [DuckDBTypeId.INTEGER]: Int32Array,
  [DuckDBTypeId.BIGINT]: BigInt64Array,
  [DuckDBTypeId.UBIGINT]: BigUint64Array,
  [DuckDBTypeId.FLOAT]: Float32Array,
  [DuckDBTypeId.DOUBLE]: Float64Array,
};

export function copyChunk({ chunk, rowCount }: DuckDBDataChunk, types: readonly DuckDBType[]): Chunk {
  const columns = types.map((type, index) => {
    const vector = duckdb.data_chunk_get_vector(chunk, index);
    return type.typeId === DuckDBTypeId.LIST
      ? copyLists(vector, rowCount, type.valueType)
      : copyValues(vector, rowCount, type);
  });
  return { rows: rowCount, columns };
}

/** DuckDB owns the vector's memory, and frees it with the chunk. */
function copyBytes(vector: duckdb.Vector, bytes: number): ArrayBuffer {
  return bytes === 0 ? new ArrayBuffer(0) : new Uint8Array(duckdb.vector_get_data(vector, bytes)).buffer;
}

function nullRows(vector: duckdb.Vector, count: number): number[] {
  const bits: Uint8Array | null = duckdb.vector_get_validity(vector, Math.ceil(count / 64) * 8);
  const rows: number[] = [];
  if (!bits) return rows;
  for (let row = 0; row < count; row++) {
    const byte = bits[row >> 3];
    if (byte === 0xff) row |= 7;
    else if (!(byte & (1 << (row & 7)))) rows.push(row);
  }
  return rows;
}

function copyValues(vector: duckdb.Vector, count: number, type: DuckDBType): ChunkColumn {
  if (type.typeId === DuckDBTypeId.VARCHAR) {
    return { values: count === 0 ? [] : (DuckDBVector.create(vector, count, type).toArray() as string[]) };
  }
  if (!(type.typeId in ARRAY_TYPES)) throw new Error(`A ${type} column cannot be streamed. Cast it first.`);
  const ArrayType = ARRAY_TYPES[type.typeId as keyof typeof ARRAY_TYPES];
  const values = new ArrayType(copyBytes(vector, count * ArrayType.BYTES_PER_ELEMENT));
  const nulls = nullRows(vector, count);
  if (nulls.length === 0) return { values };
  if (values instanceof Float32Array || values instanceof Float64Array) {
    for (const row of nulls) values[row] = NaN;
    return { values };
  }
  const valid = new Uint8Array(count).fill(1);
  for (const row of nulls) valid[row] = 0;
  return { values, valid };
}

/** A NULL list comes as an empty one. */
function copyLists(vector: duckdb.Vector, count: number, elementType: DuckDBType): ChunkColumn {
  // Each entry is a 64-bit start and a 64-bit length. Entries may share or skip elements.
  const entries = new Uint32Array(copyBytes(vector, count * 16));
  for (const row of nullRows(vector, count)) entries[row * 4 + 2] = 0;
  const offsets = new Uint32Array(count + 1);
  for (let row = 0; row < count; row++) offsets[row + 1] = offsets[row] + entries[row * 4 + 2];

  const elements = new Uint32Array(offsets[count]);
  for (let row = 0; row < count; row++)
    for (let to = offsets[row], from = entries[row * 4]; to < offsets[row + 1];) elements[to++] = from++;
  const child = duckdb.list_vector_get_child(vector);
  const all = copyValues(child, duckdb.list_vector_get_size(vector), elementType);
  return { ...pickRows(all as BatchColumn, elements), offsets };
}
