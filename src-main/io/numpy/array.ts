import { type FileHandle, open } from 'node:fs/promises';
import type { Report } from '../../contract/progress.ts';
import type { TableInfo } from '../../contract/sources.ts';
import { gatherColumns } from '../../kernels/unpack.ts';
import type { TableParts } from '../parquet/parts.ts';
import { writePart } from '../parquet/write.ts';
import { evenOffsets } from '../arrays.ts';
import { checkColumnCount } from '../limits.ts';
import { uniqueNames } from '../names.ts';
import type { Batch, BatchColumn } from '../batch.ts';
import { type ArrayHeader, type Field, isPickled, product, readBytes, readHeader } from './header.ts';
import { decodeValues, describeKind, valueType } from './values.ts';

const BATCH_BYTES = 2 ** 23;
const MAX_ROW_BYTES = 2 ** 26;

export interface ImportedArray extends TableParts {
  /** One unnamed value for each entry. */
  isVector: boolean;
}

function whyNotTable(header: ArrayHeader): string | null {
  const { shape, fields, elementBytes } = header;
  if (isPickled(header)) {
    return 'it holds pickled Python objects, and loading those can run code. Save it with a numeric dtype, or as Parquet';
  }
  const maxAxes = fields.some(({ name }) => name) ? 1 : 2;
  if (
    shape.length === 0 ||
    shape.slice(maxAxes).some((size) => size !== 1) ||
    product(shape) * elementBytes === 0
  ) {
    return `its shape is (${shape.join(', ')}). Save an array with a row for each event and a column for each variable`;
  }
  if (elementBytes * (shape[1] ?? 1) > MAX_ROW_BYTES) return `each row is over ${MAX_ROW_BYTES / 2 ** 20} MB`;
  return null;
}

async function* batches(
  file: FileHandle,
  header: ArrayHeader,
  fields: Field[],
  report: Report,
): AsyncGenerator<Batch> {
  const { shape, elementBytes, dataOffset } = header;
  const [entries, width = 1] = shape;
  const rowBytes = elementBytes * width;
  const step = Math.ceil(BATCH_BYTES / rowBytes);
  const starts = Uint32Array.from(fields, ({ offset }) => offset);
  let buffer: Buffer | undefined;

  async function byRow(first: number, rows: number): Promise<Buffer[]> {
    buffer = await readBytes(file, dataOffset + first * rowBytes, rows * rowBytes, buffer);
    const columns = fields.map((field) => Buffer.allocUnsafeSlow(rows * field.bytes * product(field.shape)));
    gatherColumns(buffer, rowBytes, starts, columns);
    return columns;
  }

  const byColumn = (first: number, rows: number): Promise<Buffer[]> =>
    Promise.all(
      fields.map(({ offset }) =>
        readBytes(file, dataOffset + offset * entries + first * elementBytes, rows * elementBytes),
      ),
    );

  for (let first = 0; first < entries; first += step) {
    const rows = Math.min(step, entries - first);
    const data = await (header.fortranOrder && width > 1 ? byColumn : byRow)(first, rows);
    const columns = fields.map((field, index): BatchColumn => {
      const values = decodeValues(field, data[index]);
      return field.shape.length === 0 ? { values } : { values, offsets: evenOffsets(rows, field.shape[0]) };
    });
    yield { rows, columns };
    report({ fraction: (first + rows) / entries });
  }
}

/** A .npy file as a table, or the reason that it is not one. */
export async function importArray(
  path: string,
  folder: string,
  report: Report,
): Promise<ImportedArray | string> {
  const file = await open(path);
  try {
    const header = await readHeader(file);
    const reason = whyNotTable(header);
    if (reason) return reason;
    const [entries, width = 1] = header.shape;
    checkColumnCount(width * header.fields.length);
    const fields = Array.from({ length: width }, (_, column) =>
      header.fields.map((field) => ({ ...field, offset: field.offset + column * header.elementBytes })),
    ).flat();

    const info: TableInfo = { tree: null, entries, columns: [], unreadable: [] };
    const readable: Field[] = [];
    for (const [index, name] of uniqueNames(fields.map((field) => field.name)).entries()) {
      const field = fields[index];
      const type = valueType(field);
      if (type && field.shape.length <= 1) {
        info.columns.push({ name, type, list: field.shape.length === 1 });
        readable.push(field);
      } else {
        info.unreadable.push({ name, reason: `it holds ${type ? 'lists of lists' : describeKind(field)}` });
      }
    }
    if (readable.length === 0)
      return `${info.unreadable[0]?.reason ?? 'it holds raw records'}, which are not read`;
    const { part } = await writePart(folder, info.columns, batches(file, header, readable, report));
    return { info, parts: [part], isVector: fields.length === 1 && fields[0].name === '' };
  } finally {
    await file.close();
  }
}
