// Follows ECMA-376, part 1, section 18.3 (worksheets).
import { MAX_LINE_BYTES } from '../limits.ts';
import type { ZipMember } from '../zip/archive.ts';
import type { Workbook } from './workbook.ts';
import { attributesOf, damage, elementFinder, richText, textOf, WorkbookRefusal } from './xml.ts';

const [LAST_ROW, LAST_COLUMN] = [2 ** 20, 2 ** 14];
const DAY = 86_400_000;
const CHUNK_CHARACTERS = 2 ** 18;

/** A row's or a cell's tag. Most cells are spelt one way, which this takes whole, in a third of the time. */
const ROW_OR_CELL =
  /<c r="([A-Z]{1,3})\d+"(?: s="(\d+)")?(?: t="([nsb])")?><v>([-+.\dEe]*)<\/v><\/c>|<(?:\w+:)?(row|c|mergeCell)(?=[\s/>])[^<>]*>/g;
const CELL_END = /<\/(?:\w+:)?c\s*>/g;
const findValues = elementFinder('v');

function columnNumber(letters: string): number {
  let number = 0;
  for (let at = 0; at < letters.length; at++) number = 26 * number + letters.charCodeAt(at) - 64;
  return number;
}

/** With no line ends inside cells, the line that a message names is the sheet's row. */
const asField = (text: string): string =>
  /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""').replaceAll(/[\r\n]+/g, ' ')}"` : text;

/** A sheet as lines of fields between tabs. Numbers stay as they were written, so long IDs keep their digits. */
export class Sheet {
  /** Of the last cells that hold something. */
  width = 0;
  height = 0;
  readonly #workbook: Workbook;
  readonly #count: (bytes: number) => void;
  readonly #rows = new Map<number, string[]>();
  #fields: string[] = [];
  #row = 0;
  #column = 0;

  /** `count` is told the size of each field, and may refuse it. */
  constructor(workbook: Workbook, count: (bytes: number) => void) {
    this.#workbook = workbook;
    this.#count = count;
  }

  async read(member: ZipMember): Promise<void> {
    let xml = '';
    for await (const chunk of member.chunks()) {
      xml += chunk.toString('latin1');
      xml = xml.slice(this.#scan(xml));
      if (xml.length > MAX_LINE_BYTES)
        throw new WorkbookRefusal(`a cell is over ${MAX_LINE_BYTES / 2 ** 20} MB.`);
    }
    if (!/^<\/(\w+:)?\w*[sS]heet\s*>\s*$/.test(xml)) throw damage('a sheet is cut short');
    this.#endRow();
  }

  /** Every line is filled out to the sheet's width. */
  async *text(): AsyncGenerator<Buffer> {
    let chunk = '';
    for (let row = 1; row <= this.height; row++) {
      const fields = this.#rows.get(row) ?? [''];
      chunk += `${fields.join('\t')}${'\t'.repeat(this.width - fields.length)}\n`;
      if (chunk.length < CHUNK_CHARACTERS && row < this.height) continue;
      yield Buffer.from(chunk, 'latin1');
      chunk = '';
    }
  }

  /** Takes the whole cells, and returns where the rest starts. */
  #scan(xml: string): number {
    let done = (ROW_OR_CELL.lastIndex = 0);
    for (let match; (match = ROW_OR_CELL.exec(xml)); done = ROW_OR_CELL.lastIndex) {
      if (match[1]) this.#put(match[1], this.#field(match[3], match[2], match[4]));
      else if (match[5] === 'row') this.#startRow(attributesOf(match[0]).get('r'));
      else if (match[5] === 'mergeCell') this.#merge(attributesOf(match[0]).get('ref'));
      else if (match[0].endsWith('/>')) this.#putCell(match[0], '');
      else {
        const start = (CELL_END.lastIndex = ROW_OR_CELL.lastIndex);
        const end = CELL_END.exec(xml);
        if (!end) return match.index;
        this.#putCell(match[0], xml.slice(start, end.index));
        ROW_OR_CELL.lastIndex = CELL_END.lastIndex;
      }
    }
    const lastTag = xml.lastIndexOf('<');
    return lastTag < done ? xml.length : lastTag;
  }

  #startRow(stated?: string): void {
    this.#endRow();
    const row = stated === undefined ? this.#row + 1 : Number(stated);
    if (!(Number.isInteger(row) && row > this.#row && row <= LAST_ROW))
      throw damage('its rows are out of order');
    [this.#row, this.#column] = [row, 0];
  }

  #endRow(): void {
    const width = this.#fields.length;
    if (width === 0) return;
    this.#count(width);
    this.#rows.set(this.#row, this.#fields);
    [this.width, this.height, this.#fields] = [Math.max(this.width, width), this.#row, []];
  }

  /** A label that is merged down a column holds for each of those rows. One that is merged across is a title. */
  #merge(range = ''): void {
    this.#endRow();
    const [, letters, top, bottom] = /^([A-Z]{1,3})(\d+):[A-Z]+(\d+)$/.exec(range) ?? [];
    const column = letters ? columnNumber(letters) - 1 : -1;
    const field = this.#rows.get(Number(top))?.[column];
    if (!field) return;
    for (let row = Number(top) + 1; row <= Math.min(Number(bottom), this.height); row++) {
      this.#count(field.length);
      const fields = this.#rows.get(row);
      if (fields) fields[column] = field;
    }
  }

  #putCell(tag: string, content: string): void {
    const attributes = attributesOf(tag);
    const type = attributes.get('t');
    const value =
      type === 'inlineStr' ? richText(content) : textOf(findValues(content).next().value?.content ?? '');
    this.#put(
      /^[A-Z]+/.exec(attributes.get('r') ?? '')?.[0],
      this.#field(type, attributes.get('s'), asField(value)),
    );
  }

  #put(letters: string | undefined, field: string): void {
    const column = letters ? columnNumber(letters) : this.#column + 1;
    if (this.#row === 0 || column <= this.#column || column > LAST_COLUMN)
      throw damage('its cells are out of order');
    this.#column = column;
    if (field === '') return;
    this.#count(field.length);
    while (this.#fields.length < column - 1) this.#fields.push('');
    this.#fields.push(field);
  }

  #field(type = 'n', style = '0', value: string): string {
    const { strings, isDate, dayZero } = this.#workbook;
    if (value === '' || type === 'e') return '';
    if (type === 'b') return value === '0' || value === 'false' ? 'false' : 'true';
    if (type === 'n' && isDate[Number(style)])
      return new Date(dayZero + Math.round(Number(value) * DAY)).toJSON() ?? value;
    if (type !== 's') return value;
    const text = strings[Number(value)];
    if (text === undefined) throw damage('a cell refers to text that it lacks');
    return asField(text);
  }
}
