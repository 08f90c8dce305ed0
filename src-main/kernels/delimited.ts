// native/kernels/delimited.h describes the layouts. A separator of ' ' stands for any run of spaces and tabs.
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
} as const;

/** A cell holds a double, or the bits of an integer that is not negative, or always a token. */
export const columnModes = { float64: 0, int64: 1, uint64: 1, text: 2 } as const;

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
    separator: number,
    modes: Uint8Array,
    into: Outputs,
  ): number;
}>();

function fieldText(text: Buffer, begin: number, end: number): string {
  const field = text.toString('utf8', begin, end);
  const quoted = field.length > 1 && field.startsWith('"') && field.endsWith('"');
  return (quoted ? field.slice(1, -1).replaceAll('""', '"') : field).trim();
}

/** Without their quotes and the spaces around them. */
export function splitFields(record: Buffer, separator: string): string[] {
  const bounds = native.splitFields(record, separator.charCodeAt(0));
  const fields = [];
  for (let at = 0; at < bounds.length; at += 2) fields.push(fieldText(record, bounds[at], bounds[at + 1]));
  return fields;
}

export interface ParsedRecords {
  /** One array a column, which the caller may keep and change. */
  columns: Float64Array[];
  recordFlags: Uint8Array;
  /** Visits the fields of a column that are neither empty nor plain numbers. Their cells are NaN. */
  forEachToken(column: number, visit: (row: number, token: number) => void): void;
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

  /** Takes one of `columnModes` for each column. */
  parse(modes: Uint8Array): ParsedRecords {
    const rows = this.count;
    const cells = new Float64Array(rows * modes.length);
    if (tokenRoom.length < 2 * cells.length) tokenRoom = new Uint32Array(2 * cells.length);
    const flags = new Uint8Array(rows);
    const hasTokens = new Uint8Array(modes.length);
    const into = { cells, tokens: tokenRoom, recordFlags: flags, hasTokens };
    const count = native.parseRecords(this.#text, this.#bounds, this.#separator.charCodeAt(0), modes, into);
    const words = new Uint32Array(cells.buffer);
    return {
      columns: Array.from(modes, (_, column) => cells.subarray(column * rows, (column + 1) * rows)),
      recordFlags: flags,
      forEachToken(column, visit) {
        if (!hasTokens[column]) return;
        for (let row = 0, cell = column * rows; row < rows; row++, cell++) {
          if (Number.isNaN(cells[cell]) && words[2 * cell] !== 0) visit(row, words[2 * cell] - 1);
        }
      },
      texts: Array.from({ length: count }, (_, token) =>
        fieldText(this.#text, tokenRoom[2 * token], tokenRoom[2 * token + 1]),
      ),
    };
  }
}
