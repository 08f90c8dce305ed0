// native/kernels/delimited.h describes the layouts. A separator of ' ' stands for any run of spaces and tabs.
import { isAscii, isUtf8 } from 'node:buffer';
import { borrow } from '../numerics/spare-memory.ts';
import { kernels } from './addon.ts';

/** These tell what a record holds. An ambiguous mark, as in 1,234, might group thousands. */
export const recordFlags = {
  decimalPoint: 1,
  ambiguousPoint: 2,
  decimalComma: 4,
  ambiguousComma: 8,
  hasNumber: 16,
  ragged: 32,
  suspect: 64,
} as const;

/** A cell holds a double, the bits of an integer that is not negative, 1 or 0, or the span of its text. */
export const columnModes = { float64: 0, int64: 1, uint64: 1, bool: 2, text: 3, mixed: 4 } as const;

const HAS_DOUBLED_QUOTES = 2 ** 31;

export interface CellFormat {
  /** One of `columnModes` for each column. */
  modes: Uint8Array;
  /** The words for a missing value, in lower case. */
  missing: Uint8Array[];
}

const native = kernels<{
  findRecords(text: Uint8Array, separator: number, maxRecords: number, complete: boolean): Uint32Array;
  splitFields(record: Uint8Array, separator: number): Uint32Array;
  parseRecords(
    text: Uint8Array,
    records: Uint32Array,
    separator: number,
    modes: Uint8Array,
    missing: Uint8Array[],
    ...into: [cells: Float64Array, recordFlags: Uint8Array, hasTokens: Uint8Array]
  ): Promise<Uint32Array>;
  packTexts(
    text: Uint8Array,
    spans: Uint32Array,
    starts: Uint32Array,
    bytes: Uint8Array,
    present?: Uint8Array,
  ): void;
  /** Gives the count, minimum and maximum of the cells that are not NaN, then 1 if all are integers. The range includes 0. */
  tallyCells(cells: Float64Array): Float64Array;
}>();

export function roomForTexts(spans: Uint32Array): number {
  const length = ~HAS_DOUBLED_QUOTES;
  let bytes = 2 * spans.length;
  for (let at = 1; at < spans.length; at += 2) bytes += spans[at] & length;
  return bytes;
}

/** Each span is a field's first byte and its length. Without flags, a field of no length is missing. */
export function packTexts(
  text: Uint8Array,
  spans: Uint32Array,
  present?: Uint8Array,
): { bytes: Uint8Array; starts: Uint32Array } {
  const starts = new Uint32Array(borrow(2 * spans.length + 4).buffer, 0, spans.length / 2 + 1);
  const bytes = borrow(roomForTexts(spans));
  native.packTexts(text, spans, starts, bytes, present);
  return { bytes: bytes.subarray(0, starts[starts.length - 1]), starts };
}

function fieldTexts(spans: Uint32Array, slice: (begin: number, end: number) => string): string[] {
  const fields = [];
  for (let at = 0; at < spans.length; at += 2) {
    const field = slice(spans[at], spans[at] + (spans[at + 1] & ~HAS_DOUBLED_QUOTES));
    fields.push(spans[at + 1] >= HAS_DOUBLED_QUOTES ? field.replaceAll('""', '"') : field);
  }
  return fields;
}

/** Gives the fields without their quotes and the spaces around them. */
export function splitFields(record: Buffer, separator: string): string[] {
  // Slicing one string is quicker than a call into Node for each field.
  const line = isAscii(record) ? record.toString() : null;
  return fieldTexts(
    native.splitFields(record, separator.charCodeAt(0)),
    (begin, end) => line?.slice(begin, end) ?? record.toString('utf8', begin, end),
  );
}

const uint32View = (cells: Float64Array): Uint32Array =>
  new Uint32Array(cells.buffer, cells.byteOffset, 2 * cells.length);

/** Makes a cell the NaN that carries a token. */
export function putToken(cells: Float64Array, row: number, token: number): void {
  cells[row] = NaN;
  uint32View(cells)[2 * row] = token + 1;
}

/** Visits the cells of a column of numbers whose fields are neither missing nor plain numbers. They are NaN. */
export function forEachToken(cells: Float64Array, visit: (row: number, token: number) => void): void {
  const halves = uint32View(cells);
  for (let row = 0; row < cells.length; row++) {
    if (Number.isNaN(cells[row]) && halves[2 * row] !== 0) visit(row, halves[2 * row] - 1);
  }
}

export const { tallyCells } = native;

export interface ParsedRecords {
  /** Which records were parsed, in order. The others are too short to hold a field for each column. */
  parsed: Uint32Array;
  /** One array a column. Move its cells only as bytes, as a NaN carries its token. */
  columns: Float64Array[];
  /** Each column has one. */
  hasTokens: Uint8Array;
  recordFlags: Uint8Array;
  /** A token is an index into these. */
  texts: string[];
}

/** Up to `maxRecords` whole records from the start of a text, which goes on unless it is `complete`. */
export class Records {
  readonly count: number;
  readonly #bounds: Uint32Array;

  constructor(
    private readonly text: Buffer,
    private readonly separator: string,
    maxRecords: number,
    complete: boolean,
  ) {
    this.#bounds = native.findRecords(text, separator.charCodeAt(0), maxRecords, complete);
    this.count = this.#bounds.length / 2 - 1;
  }

  /** Record `count` starts where the last one stops. */
  start(index: number): number {
    return this.#bounds[2 * index];
  }

  linesBefore(index: number): number {
    return this.#bounds[2 * index + 1];
  }

  bytes(index: number): Buffer {
    return this.text.subarray(this.start(index), this.start(index + 1));
  }

  fields(index: number): string[] {
    return splitFields(this.bytes(index), this.separator);
  }

  /** Runs in the background, so the text must stay as it is meanwhile. */
  async parse({ modes, missing }: CellFormat): Promise<ParsedRecords> {
    const { parsed, spans } = this.#longEnough(modes.length - 1);
    const rows = parsed.length;
    // Not cleared first, as the kernel fills every cell.
    const cells = new Float64Array(borrow(8 * rows * modes.length).buffer, 0, rows * modes.length);
    const [recordFlags, hasTokens] = [new Uint8Array(rows), new Uint8Array(modes.length)];
    const separator = this.separator.charCodeAt(0);
    const tokens = await native.parseRecords(
      this.text,
      spans,
      separator,
      modes,
      missing,
      cells,
      recordFlags,
      hasTokens,
    );
    return {
      parsed,
      columns: Array.from(modes, (_, column) => cells.subarray(column * rows, (column + 1) * rows)),
      recordFlags,
      hasTokens,
      texts: fieldTexts(tokens, (begin, end) => this.text.toString('utf8', begin, end)),
    };
  }

  /** The text of a column's cells, which never becomes strings: making them costs more than all the rest. */
  textColumn(cells: Float64Array): { values: []; packed: { bytes: Uint8Array; starts: Uint32Array } } {
    return { values: [], packed: packTexts(this.text, uint32View(cells)) };
  }

  /** The same records, with U+FFFD for any bytes that are not UTF-8. */
  wellFormed(): Records {
    const text = this.text.subarray(0, this.start(this.count));
    return isUtf8(text) ? this : new Records(Buffer.from(text.toString()), this.separator, this.count, true);
  }

  /** Leaving out the others keeps the cells fewer than the bytes, however wide the table and short its lines. */
  #longEnough(minBytes: number): { parsed: Uint32Array; spans: Uint32Array } {
    const [parsed, spans] = [new Uint32Array(this.count), new Uint32Array(2 * this.count)];
    let count = 0;
    for (let index = 0; index < this.count; index++) {
      parsed[count] = index;
      spans[2 * count] = this.start(index);
      spans[2 * count + 1] = this.start(index + 1);
      if (this.start(index + 1) - this.start(index) >= minBytes) count++;
    }
    return { parsed: parsed.subarray(0, count), spans: spans.subarray(0, 2 * count) };
  }
}
