import type { SkippedLines } from '../../contract/sources.ts';
import {
  type CellFormat,
  columnModes,
  forEachToken,
  type ParsedRecords,
  recordFlags,
  Records,
} from '../../kernels/delimited.ts';
import { Refusal } from '../refusal.ts';
import type { Batch, ImportOptions } from '../batch.ts';
import { parsedBlocks } from './blocks.ts';
import { type Cells, type Storage, TextColumn, type Token } from './column.ts';
import { type Layout, type Lines, sampleIndices } from './layout.ts';
import { ANY_MARK, DecimalMarks } from './marks.ts';
import {
  countKinds,
  isBlank,
  isComment,
  isSummaryLabel,
  isTotalLabel,
  isValue,
  meaningOf,
  MISSING_WORDS,
} from './spelling.ts';
import type { TextWindow } from './window.ts';

const EXAMPLES = 5;
const EXAMPLE_LENGTH = 120;
/** A few rows of another width were cut short or garbled. With more than this share, the table is not one. */
const RAGGED_SHARE = 0.1;
const RAGGED_FREE_ROWS = 3;
const MAX_FOOTER_RECORDS = 30;

const { hasNumber, ragged, suspect } = recordFlags;
const missing = MISSING_WORDS.map((word) => Buffer.from(word));

/** What a token among numbers tells about its record. */
const flagsOf = (token: Token): number =>
  isValue(token) ? hasNumber | (token.mark ?? 0) : token.kind === 'word' ? suspect : 0;

/** The rows of sums and means that end the records. A label that other rows share, such as `max`, is a category. */
function findFooter(records: Lines): Set<number> {
  const labels = new Map<number, string>();
  for (let index = records.count - 1; index > Math.max(0, records.count - MAX_FOOTER_RECORDS); index--) {
    const fields = records.fields(index);
    const label = fields.find(isSummaryLabel);
    if (label) labels.set(index, label);
    else if (!isComment(fields) && countKinds(fields).values > 0) break;
  }
  if (labels.size === 0) return new Set();
  const rows = [...new Set([...sampleIndices(records), ...labels.keys()])].map((index) =>
    records.fields(index),
  );
  const isUnique = (label: string): boolean => rows.filter((row) => row.includes(label)).length === 1;
  return new Set([...labels].filter(([, label]) => isUnique(label)).map(([index]) => index));
}

/** One pass over a table, which tells its rows from its other lines. */
export class Scan {
  readonly columns: TextColumn[];
  readonly skipped: SkippedLines = { count: 0, examples: [] };
  readonly marks = new DecimalMarks();
  readonly #format: CellFormat;
  readonly #ragged = { count: 0, line: 0, width: 0 };
  /** A header such as 0,1,2, which would pass for a row where it is repeated. */
  #numberedHeader: { size: number; bytes: Buffer } | null = null;
  #lines = 0;
  #rows = 0;

  constructor(
    private readonly layout: Layout,
    storage: readonly Storage[],
    private readonly options: ImportOptions,
  ) {
    this.columns = storage.map((each) => new TextColumn(each));
    const modes = storage.map(
      (each, column) => columnModes[each === 'text' && layout.numeric[column] ? 'mixed' : each],
    );
    this.#format = { modes: Uint8Array.from(modes), missing };
  }

  async *batches(window: TextWindow): AsyncGenerator<Batch> {
    const { separator, preamble } = this.layout;
    const above = new Records(window.text, separator, preamble, window.complete);
    this.#passPreamble(above);
    this.#lines = above.linesBefore(above.count);
    await window.advance(above.start(above.count));
    for await (const { records, parsed } of parsedBlocks(window, this.#lines, separator, this.#format)) {
      yield this.#batch(records, parsed);
      this.#lines += records.linesBefore(records.count);
    }
    this.#checkWidths();
  }

  /** The same for a table that is in memory. `parse` gives the cells of its rows, which start at `first`. */
  whole(records: Lines & { parse(format: CellFormat, first: number): ParsedRecords }): Batch {
    const { preamble } = this.layout;
    this.#passPreamble(records);
    const batch = this.#batch(records, records.parse(this.#format, preamble), preamble);
    this.#checkWidths();
    return batch;
  }

  #passPreamble(records: Lines): void {
    const { preamble, header } = this.layout;
    for (let index = 0; index < preamble; index++) {
      if (index !== header && !isBlank(records.fields(index))) this.#skip(records, index);
    }
    if (header === null || countKinds(records.fields(header)).values <= 1) return;
    const size = records.start(header + 1) - records.start(header);
    this.#numberedHeader = { size, bytes: Buffer.from(records.bytes(header)) };
  }

  #batch(
    records: Lines,
    { parsed, columns, hasTokens, recordFlags: flags, texts }: ParsedRecords,
    first = 0,
  ): Batch {
    const tokens = texts.map((text): Token => ({ text, ...meaningOf(text) }));
    const cellsOf = (numbers: Float64Array, column: number): Cells => ({
      numbers,
      forEachToken(visit) {
        if (hasTokens[column]) forEachToken(numbers, (row, token) => visit(row, tokens[token]));
      },
    });
    for (const cells of columns.map(cellsOf))
      cells.forEachToken((row, token) => (flags[row] |= flagsOf(token)));

    const kept = this.#findRows(records, first, parsed, flags);
    this.#rows += kept.length;
    const lineOf = (row: number): number => this.#lineOf(records, parsed[kept[row]]);
    const taken = this.columns.map((column, index) => {
      const cells = keepRows(columns[index], kept);
      return column.storage === 'text'
        ? column.takeText(records.textColumn(cells))
        : column.takeNumbers(cellsOf(cells, index), lineOf);
    });
    const borrowed = [
      ...columns,
      ...taken.flatMap(({ packed }) => (packed ? [packed.bytes, packed.starts] : [])),
    ];
    return { rows: kept.length, columns: taken, borrowed };
  }

  /** The positions among the parsed records of those that are rows. */
  #findRows(records: Lines, first: number, parsed: Uint32Array, parsedFlags: Uint8Array): Uint32Array {
    const kept = new Uint32Array(parsed.length);
    const footer = findFooter(records);
    const footerStart = Math.min(records.count, ...footer);
    let count = 0;
    for (let index = first, next = 0; index < records.count; index++) {
      const flags = next < parsed.length && parsed[next] === index ? parsedFlags[next++] : ragged;
      if ((index >= footerStart && footer.has(index)) || this.#repeatsNumberedHeader(records, index)) {
        this.#skip(records, index);
        continue;
      }
      if ((flags & ~ANY_MARK) !== hasNumber && !this.#isRow(records, index, flags)) continue;
      kept[count++] = next - 1;
      if (flags & ANY_MARK & ~this.marks.seen) {
        const numbers = records.fields(index).filter((_, column) => this.columns[column]?.storage !== 'text');
        this.marks.note(numbers, this.#lineOf(records, index));
      }
    }
    return kept.subarray(0, count);
  }

  #repeatsNumberedHeader(records: Lines, index: number): boolean {
    const header = this.#numberedHeader;
    return (
      header !== null &&
      header.size === records.start(index + 1) - records.start(index) &&
      header.bytes.equals(records.bytes(index))
    );
  }

  /** Judges a record that is not plainly a row, and counts it if it is not one. */
  #isRow(records: Lines, index: number, flags: number): boolean {
    const fields = records.fields(index);
    if (isBlank(fields)) {
      // With one column, pandas writes "" to tell an empty row from an empty line.
      const isEmptyRow = fields.join('') === '' && (fields.length > 1 || records.bytes(index).includes('"'));
      return this.options.keepsEmptyRows === true && isEmptyRow && !(flags & ragged);
    }
    const { numeric } = this.layout;
    const first = fields.findIndex((field) => field !== '');
    const isSummary = isTotalLabel(fields[first]) || (numeric[first] && isSummaryLabel(fields[first]));
    // A # in quotes starts a value, and where the first column is text, so may that of #12.
    const comment =
      isComment(fields) && (numeric[0] ? /^\s*#/ : /^\s*#(?!\d)/).test(records.bytes(index).toString());
    if (!comment && flags & ragged) {
      const { values, words } = countKinds(fields);
      const rowLike = values > words || (values > 0 && this.layout.separator !== ' ' && fields.length > 2);
      if (rowLike && this.#ragged.count++ === 0) {
        Object.assign(this.#ragged, { line: this.#lineOf(records, index), width: fields.length });
      }
    } else if (!comment && !isSummary) {
      const { values, words } = countKinds(fields.filter((_, column) => numeric[column]));
      const startsLog = this.layout.separator === ' ' && numeric[0] && meaningOf(fields[0]).kind === 'word';
      if (words === 0 || words < values || (words === values && !startsLog)) return true;
      this.#refuseReorderedHeader(fields, this.#lineOf(records, index));
    }
    this.#skip(records, index);
    return false;
  }

  #refuseReorderedHeader(fields: string[], line: number): void {
    const { names } = this.layout;
    const given = fields.slice(0, names.length);
    if (given.join() === names.join() || given.toSorted().join() !== names.toSorted().join()) return;
    throw new Refusal(
      `line ${line} names the columns again, in another order. Save each table as a file of its own`,
    );
  }

  #checkWidths(): void {
    const { count, line, width } = this.#ragged;
    if (count <= Math.max(RAGGED_FREE_ROWS, RAGGED_SHARE * this.#rows)) return;
    throw new Refusal(
      `${count} rows do not have the table's ${this.columns.length} fields. The first is line ${line}, with ${width}. ` +
        'Give each row every field, with NA for a missing value, and put quotes around text that holds the separator',
    );
  }

  #lineOf(records: Lines, index: number): number {
    return this.#lines + records.linesBefore(index) + 1;
  }

  #skip(records: Lines, index: number): void {
    if (this.skipped.count++ >= EXAMPLES) return;
    const text = records
      .bytes(index)
      .toString()
      .trim()
      .replaceAll(/\p{Cc}/gu, ' ')
      .slice(0, EXAMPLE_LENGTH);
    this.skipped.examples.push({ line: this.#lineOf(records, index), text });
  }
}

/** Closes the gaps in place. Cells move as whole numbers, which keeps the tokens that their NaNs carry. */
function keepRows(cells: Float64Array, kept: Uint32Array): Float64Array {
  if (kept.length === cells.length) return cells;
  const bits = new BigInt64Array(cells.buffer, cells.byteOffset, cells.length);
  for (let row = 0; row < kept.length; row++) bits[row] = bits[kept[row]];
  return cells.subarray(0, kept.length);
}
