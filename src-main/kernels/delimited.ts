// native/kernels/delimited.h describes the layouts. A separator of ' ' stands for any run of spaces and tabs.
import { isAscii, isUtf8 } from 'node:buffer';
import { kernels } from './addon.ts';

/** What a record holds. A doubtful mark, as in 1,234, might group thousands. */
export const recordFlags = {
  decimalPoint: 1,
  doubtfulPoint: 2,
  decimalComma: 4,
  doubtfulComma: 8,
  hasNumber: 16,
  otherWidth: 32,
  startsWithHash: 64,
  suspect: 128,
} as const;

/** A cell holds a double, or the bits of an integer that is not negative, or the place of its text. */
export const columnModes = { float64: 0, int64: 1, uint64: 1, text: 2, mixed: 3 } as const;

const HAS_DOUBLED_QUOTES = 2 ** 31;

export interface CellFormat {
  /** One of `columnModes` for each column. */
  modes: Uint8Array;
  /** The words for a missing value, in lower case. */
  missing: Uint8Array[];
}

interface Outputs {
  cells: Float64Array;
  tokens: Uint32Array;
  recordFlags: Uint8Array;
  hasTokens: Uint8Array;
}

const native = kernels<{
  findRecords(text: Uint8Array, separator: number, most: number, complete: boolean): Uint32Array;
  splitFields(record: Uint8Array, separator: number): Uint32Array;
  parseRecords(
    text: Uint8Array,
    records: Uint32Array,
    format: CellFormat & { separator: number },
    into: Outputs,
  ): number;
  packTexts(text: Uint8Array, places: Uint32Array, starts: Uint32Array): Uint8Array;
}>();

function fieldTexts(places: Uint32Array, slice: (begin: number, end: number) => string): string[] {
  const fields = [];
  for (let at = 0; at < places.length; at += 2) {
    const field = slice(places[at], places[at] + (places[at + 1] % HAS_DOUBLED_QUOTES));
    fields.push(places[at + 1] >= HAS_DOUBLED_QUOTES ? field.replaceAll('""', '"') : field);
  }
  return fields;
}

/** Without their quotes and the spaces around them. */
export function splitFields(record: Buffer, separator: string): string[] {
  // Slicing one string is quicker than a call into Node for each field.
  const line = isAscii(record) ? record.toString() : null;
  return fieldTexts(
    native.splitFields(record, separator.charCodeAt(0)),
    (begin, end) => line?.slice(begin, end) ?? record.toString('utf8', begin, end),
  );
}

const wordsOf = (cells: Float64Array): Uint32Array =>
  new Uint32Array(cells.buffer, cells.byteOffset, 2 * cells.length);

/** Visits the cells of a column of numbers whose fields are neither missing nor plain numbers. They are NaN. */
export function forEachToken(cells: Float64Array, visit: (row: number, token: number) => void): void {
  const words = wordsOf(cells);
  for (let row = 0; row < cells.length; row++) {
    if (Number.isNaN(cells[row]) && words[2 * row] !== 0) visit(row, words[2 * row] - 1);
  }
}

export interface ParsedRecords {
  /** Which records were parsed, in order. The others are too short to hold a field for each column. */
  parsed: Uint32Array;
  /** One array a column. Move its cells only as bytes, as a NaN carries its token. */
  columns: Float64Array[];
  /** For each column. */
  hasTokens: Uint8Array;
  recordFlags: Uint8Array;
  /** By token. */
  texts: string[];
}

let tokenRoom = new Uint32Array(0);

/** Up to `most` whole records from the start of a text, which goes on unless it is `complete`. */
export class Records {
  readonly count: number;
  readonly #text: Buffer;
  readonly #separator: string;
  readonly #bounds: Uint32Array;

  constructor(text: Buffer, separator: string, most: number, complete: boolean) {
    this.#text = text;
    this.#separator = separator;
    this.#bounds = native.findRecords(text, separator.charCodeAt(0), most, complete);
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
    return this.#text.subarray(this.start(index), this.start(index + 1));
  }

  fields(index: number): string[] {
    return splitFields(this.bytes(index), this.#separator);
  }

  parse(format: CellFormat): ParsedRecords {
    const width = format.modes.length;
    const { parsed, spans } = this.#longEnough(width - 1);
    const rows = parsed.length;
    const cells = new Float64Array(rows * width);
    if (tokenRoom.length < 2 * cells.length) tokenRoom = new Uint32Array(2 * cells.length);
    const flags = { recordFlags: new Uint8Array(rows), hasTokens: new Uint8Array(width) };
    const separator = this.#separator.charCodeAt(0);
    const into = { cells, tokens: tokenRoom, ...flags };
    const count = native.parseRecords(this.#text, spans, { ...format, separator }, into);
    return {
      parsed,
      columns: Array.from(format.modes, (_, column) => cells.subarray(column * rows, (column + 1) * rows)),
      ...flags,
      texts: fieldTexts(tokenRoom.subarray(0, 2 * count), (begin, end) =>
        this.#text.toString('utf8', begin, end),
      ),
    };
  }

  /** The text of a column's cells, which never becomes strings: making them costs more than all the rest. */
  pack(cells: Float64Array): { bytes: Uint8Array; starts: Uint32Array } {
    const starts = new Uint32Array(cells.length + 1);
    return { bytes: native.packTexts(this.#text, wordsOf(cells), starts), starts };
  }

  /** The same records, with U+FFFD for any bytes that are not UTF-8. */
  wellFormed(): Records {
    const text = this.#text.subarray(0, this.start(this.count));
    return isUtf8(text) ? this : new Records(Buffer.from(text.toString()), this.#separator, this.count, true);
  }

  /** Leaving out the others keeps the cells fewer than the bytes, however wide the table and short its lines. */
  #longEnough(bytes: number): { parsed: Uint32Array; spans: Uint32Array } {
    const [parsed, spans] = [new Uint32Array(this.count), new Uint32Array(2 * this.count)];
    let count = 0;
    for (let index = 0; index < this.count; index++) {
      parsed[count] = index;
      spans[2 * count] = this.start(index);
      spans[2 * count + 1] = this.start(index + 1);
      if (this.start(index + 1) - this.start(index) >= bytes) count++;
    }
    return { parsed: parsed.subarray(0, count), spans: spans.subarray(0, 2 * count) };
  }
}
