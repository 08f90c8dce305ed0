// One HDF5 dataset as an array of rows.
import type { Metadata } from 'h5wasm/node';
import type { Report } from '../../contract/progress.ts';
import type { ColumnInfo } from '../../contract/sources.ts';
import { bytesOf } from '../../kernels/gather.ts';
import type { Numbers } from '../arrays.ts';
import type { Batch, BatchColumn } from '../batch.ts';
import { type ImportedArray, importRows, type RowArray } from '../numpy/array.ts';
import type { Field } from '../numpy/header.ts';
import { decodeValues, valueType } from '../numpy/values.ts';
import { writePart } from '../parquet/write.ts';
import { Refusal } from '../refusal.ts';
import { withChunksOf } from './inflate.ts';
import { type Dataset, library } from './library.ts';

/** H5T_class_t. */
const Class = { integer: 0, float: 1, string: 3, bitfield: 4, compound: 6, enum: 8, vlen: 9, array: 10 };
/** Deflate, shuffle, Fletcher's checksum, szip, n-bit and scale-offset are built in. */
const LAST_BUILT_IN_FILTER = 6;
const VARYING_ROWS = 2 ** 15;

/** NumPy's letter. h5py stores a boolean as an enumeration, and PyTables as a bit field. */
function kindOf({ type, signed, size, vlen, enum_type: choices }: Metadata): string {
  if (type === Class.string) return vlen ? 'O' : 'S';
  if (type === Class.float) return 'f';
  if (size === 1 && (type === Class.bitfield || choices?.members.TRUE === 1)) return 'b';
  if (type === Class.integer || type === Class.enum) return signed ? 'i' : 'u';
  return type === Class.vlen ? 'O' : 'V';
}

function fieldsOf(type: Metadata, name = '', offset = 0, shape: number[] = []): Field[] {
  const { compound_type: record, array_type: item } = type;
  if (item) return fieldsOf(item, name, offset, [...shape, ...(item.shape ?? [])]);
  if (!record || shape.length > 0)
    return [{ name, kind: kindOf(type), bigEndian: !type.littleEndian, bytes: type.size, shape, offset }];
  return record.members.flatMap((member) =>
    fieldsOf(member, name ? `${name}.${member.name}` : member.name, offset + member.offset),
  );
}

/** h5wasm makes numbers little-endian, but for those of a record that has both orders. */
function asRead(fields: Field[]): Field[] {
  const orders = new Set(
    fields.filter(({ kind }) => 'biuf'.includes(kind)).map(({ bigEndian }) => bigEndian),
  );
  return orders.size > 1 ? fields : fields.map((field) => ({ ...field, bigEndian: false }));
}

/** Its own `slice` makes an array for each record, where the bytes will do. */
export function rowsOf(dataset: Dataset): RowArray {
  const { metadata, file_id: file, path } = dataset;
  const shape = metadata.shape ?? [];
  return {
    shape,
    fields: asRead(fieldsOf(metadata)),
    elementBytes: metadata.size,
    chunkRows: metadata.chunks?.[0],
    async withRows(first, rows, size, use) {
      const at = library._malloc(size);
      if (at === 0) throw new Refusal(`there is not enough memory for ${path}`);
      try {
        const count = shape.map((length, axis) => BigInt(axis === 0 ? rows : length));
        const start = shape.map((_, axis) => BigInt(axis === 0 ? first : 0));
        const steps = shape.map(() => 1n);
        withChunksOf(dataset, () => library.get_dataset_data(file, path, count, start, steps, BigInt(at)));
        use(library.HEAPU8.subarray(at, at + size));
      } finally {
        library._free(at);
      }
    },
  };
}

/** Texts or lists, each of its own length. */
async function importVarying(dataset: Dataset, folder: string): Promise<ImportedArray | string> {
  const { shape, vlen_type: item } = dataset.metadata;
  const field = item && { ...fieldsOf(item)[0], bigEndian: false };
  const type = field
    ? 'iuf'.includes(field.kind) && !item.compound_type && !item.array_type && valueType(field)
    : 'text';
  if (!type || shape?.length !== 1)
    return 'it holds values of varying length that are not one text or one list of numbers in each row';
  const [entries] = shape;

  function columnOf(rows: string[] | Numbers[]): BatchColumn {
    if (!field) return { values: rows as string[] };
    const offsets = new Uint32Array(rows.length + 1);
    rows.forEach(({ length }, row) => (offsets[row + 1] = offsets[row] + length));
    return { values: decodeValues(field, Buffer.concat((rows as Numbers[]).map(bytesOf))), offsets };
  }
  function* batches(): Generator<Batch> {
    for (let first = 0; first < entries; first += VARYING_ROWS) {
      const rows = dataset.slice([[first, Math.min(first + VARYING_ROWS, entries)]]) as string[];
      yield { rows: rows.length, columns: [columnOf(rows)] };
    }
  }
  const columns: ColumnInfo[] = [{ name: 'c1', type, list: Boolean(field) }];
  const { part } = await writePart(folder, columns, batches());
  return { info: { tree: null, entries, columns, unreadable: [] }, parts: [part], isVector: true };
}

export function whyUnreadable({ filters, metadata }: Dataset): string | undefined {
  const filter = filters.find(({ id }) => id > LAST_BUILT_IN_FILTER);
  if (filter)
    return `it is compressed with ${filter.name || `filter ${filter.id}`}. Save it with gzip (zlib), or without compression`;
  // Where one of those is missing, HDF5 makes up zeros.
  return metadata.virtual_sources && 'it is a virtual dataset. Open the files that it is made of';
}

/** A dataset as a table, or the reason that it is not one. */
export async function importDataset(
  dataset: Dataset,
  folder: string,
  report: Report,
): Promise<ImportedArray | string> {
  const reason = whyUnreadable(dataset);
  if (reason) return reason;
  return kindOf(dataset.metadata) === 'O'
    ? importVarying(dataset, folder)
    : importRows(rowsOf(dataset), folder, report);
}
