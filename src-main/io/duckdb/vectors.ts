import { type DuckDBDataChunk, type DuckDBType, DuckDBTypeId, DuckDBVector } from '@duckdb/node-api';
import duckdb from '@duckdb/node-bindings';
import { SQL_ARRAYS } from '../arrays.ts';
import { type Batch, type BatchColumn, pickRows } from '../batch.ts';

export function copyChunk({ chunk, rowCount }: DuckDBDataChunk, types: readonly DuckDBType[]): Batch {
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

function copyValues(vector: duckdb.Vector, count: number, type: DuckDBType): BatchColumn {
  if (type.typeId === DuckDBTypeId.VARCHAR) {
    return { values: count === 0 ? [] : (DuckDBVector.create(vector, count, type).toArray() as string[]) };
  }
  const ArrayType = SQL_ARRAYS[DuckDBTypeId[type.typeId] as keyof typeof SQL_ARRAYS];
  if (!ArrayType) throw new Error(`A ${type} column cannot be streamed. Cast it first.`);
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
function copyLists(vector: duckdb.Vector, count: number, elementType: DuckDBType): BatchColumn {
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
  return { ...pickRows(all, elements), offsets };
}
