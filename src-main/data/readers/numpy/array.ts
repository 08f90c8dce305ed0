import { type FileHandle, open } from 'node:fs/promises';
import type { Report } from '../../../contract/progress.ts';
import type { TableInfo } from '../../../contract/sources.ts';
import type { TableParts } from '../../store/parts.ts';
import { writePart } from '../../store/write-part.ts';
import { checkColumnCount } from '../limits.ts';
import { uniqueNames } from '../names.ts';
import type { Batch, BatchColumn } from '../reader.ts';
import { type ArrayHeader, type Field, isPickled, product, readBytes, readHeader } from './header.ts';
import { describeKind, gatherValues, valueType } from './values.ts';

const BATCH_BYTES = 2 ** 23;
const MAX_ROW_BYTES = 2 ** 26;

export interface ImportedArray extends TableParts {
  /** One unnamed value for each entry. */
  isVector: boolean;
}

/** Why the array is not a table, if it is not. */
function objection(header: ArrayHeader): string | null {
  const { shape, fields, elementBytes } = header;
  if (isPickled(header)) {
    return 'it holds pickled Python objects, and loading those can run code. Save it with a numeric dtype, or as Parquet.';
  }
  const mostAxes = fields.some(({ name }) => name) ? 1 : 2;
  if (
    shape.length === 0 ||
    shape.slice(mostAxes).some((size) => size !== 1) ||
    product(shape) * elementBytes === 0
  ) {
    return `its shape is (${shape.join(', ')}). Save an array with a row for each event and a column for each variable.`;
  }
  if (elementBytes * (shape[1] ?? 1) > MAX_ROW_BYTES)
    return `each row is over ${MAX_ROW_BYTES / 2 ** 20} MB.`;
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
  for (let first = 0; first < entries; first += step) {
    const rows = Math.min(step, entries - first);
    const column = (field: Field, data: Buffer, stride: number): BatchColumn => {
      const perRow = product(field.shape);
      const values = gatherValues(field, data, rows, stride, perRow);
      if (field.shape.length === 0) return { values };
      return { values, offsets: Uint32Array.from({ length: rows + 1 }, (_, row) => row * perRow) };
    };
    if (header.fortranOrder && width > 1) {
      const columns = fields.map(async (field) => {
        const position = dataOffset + field.offset * entries + first * elementBytes;
        return column(
          { ...field, offset: 0 },
          await readBytes(file, position, rows * elementBytes),
          elementBytes,
        );
      });
      yield { rows, columns: await Promise.all(columns) };
    } else {
      const data = await readBytes(file, dataOffset + first * rowBytes, rows * rowBytes);
      yield { rows, columns: fields.map((field) => column(field, data, rowBytes)) };
    }
    report({ fraction: (first + rows) / entries });
  }
}

/** A .npy file as a table, or the reason that it is not one. `name` is for messages. */
export async function importArray(
  path: string,
  name: string,
  folder: string,
  report: Report,
): Promise<ImportedArray | string> {
  const file = await open(path);
  try {
    const header = await readHeader(file, name);
    const reason = objection(header);
    if (reason) return reason;
    const [entries, width = 1] = header.shape;
    checkColumnCount(name, width * header.fields.length);
    const fields = Array.from({ length: width }, (_, column) =>
      header.fields.map((field) => ({ ...field, offset: field.offset + column * header.elementBytes })),
    ).flat();

    const info: TableInfo = { tree: null, entries, columns: [], unreadable: [] };
    const readable: Field[] = [];
    for (const [index, column] of uniqueNames(fields.map((field) => field.name)).entries()) {
      const field = fields[index];
      const type = valueType(field);
      if (type && field.shape.length <= 1) {
        info.columns.push({ name: column, type, list: field.shape.length === 1 });
        readable.push(field);
      } else {
        info.unreadable.push({
          name: column,
          reason: `it holds ${type ? 'lists of lists' : describeKind(field)}`,
        });
      }
    }
    if (readable.length === 0)
      return `${info.unreadable[0]?.reason ?? 'it holds raw records'}, which are not read.`;
    const { part } = await writePart(folder, info.columns, batches(file, header, readable, report));
    return { info, parts: [part], isVector: fields.length === 1 && fields[0].name === '' };
  } finally {
    await file.close();
  }
}
