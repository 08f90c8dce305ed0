import { parseXml } from '@rgrove/parse-xml';
import { parseCellRef } from 'hucre/xlsx';
// @ts-expect-error It comes without types.
import { Parser } from 'saxen';
import type { ZipMember } from '../zip.ts';

export type Cell = number | string | boolean | Date | undefined;

/** What the cells of a workbook refer to. A style that shows a date has the function that gives it. */
export interface Shared {
  strings: string[];
  dates: (((serial: number) => Date) | undefined)[];
}

interface Cells {
  rows: (Cell[] | undefined)[];
  merges: string[];
  height: number;
  width: number;
}

const [MAX_ROWS, MAX_COLUMNS] = [2 ** 20, 2 ** 14];

export const localName = (name: string): string =>
  name.length > 1 ? name.slice(name.indexOf(':') + 1) : name;

/** saxen's own decoding cuts a character such as 𝜂 to 16 bits. */
const decoded = (xml: string): string =>
  xml.includes('&') ? (parseXml(`<t>${xml}</t>`).root?.text ?? '') : xml;

const unescaped = (text: string): string =>
  text.replaceAll(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(parseInt(code, 16)));

function valueOf(text: string, type: string, style: number, { strings, dates }: Shared): Cell {
  if (text === '' || type === 'e') return undefined;
  if (type === 'inlineStr' || type === 'str') return text;
  if (type === 'b') return text === '1' || text.toLowerCase() === 'true';
  const number = Number(text);
  if (type === 's' && !(number in strings)) throw new Error('a cell refers to text that it lacks');
  if (type === 's') return strings[number] || undefined;
  // A double would round an event ID, and make 0 of a space.
  const isText = Number.isNaN(number) || (Math.abs(number) >= 1e15 && /^-?\d+$/.test(text));
  return isText || (number === 0 && text.trim() === '') ? text : (dates[style]?.(number) ?? number);
}

/**
 * Reads a sheet, or adds the shared strings to `shared`. Past `maxCells`, it only finds how far the values reach.
 * It throws an error that names any damage which would lose or misplace a value.
 */
export async function readCells(member: ZipMember, shared: Shared, maxCells: number): Promise<Cells> {
  const sheet: Cells = { rows: [], merges: [], height: 0, width: 0 };
  let [tag, text, type, style, row, column, isPhonetic] = ['', '', 'n', 0, 0, 0, false];
  const parser = new Parser();
  parser.on('openTag', (name: string, attributes: () => Record<string, string | undefined>) => {
    tag = localName(name);
    if (tag === 'c') {
      const { r: address, t = 'n', s = 0 } = attributes();
      const place = address ? parseCellRef(address) : { row: row - 1, col: column };
      if (!(row > 0 && place.row === row - 1 && place.col >= column && place.col < MAX_COLUMNS))
        throw new Error('its cells are out of order');
      column = place.col + 1;
      type = t;
      style = Number(s);
      text = '';
    } else if (tag === 'row') {
      const next = Number(attributes().r ?? row + 1);
      if (!(Number.isInteger(next) && next > row && next <= MAX_ROWS))
        throw new Error('its rows are out of order');
      [row, column] = [next, 0];
    } else if (tag === 'si' || tag === 'is') text = '';
    else if (tag === 'rPh') isPhonetic = true;
    else if (tag === 'mergeCell') sheet.merges.push(attributes().ref ?? '');
  });
  const addText = (part: string): void => {
    if (tag === 'v') text += type === 'str' ? unescaped(part) : part;
    else if (tag === 't' && !isPhonetic) text += unescaped(part);
  };
  parser.on('text', (xml: string) => tag !== 'f' && addText(decoded(xml))).on('cdata', addText);
  parser.on('closeTag', (name: string) => {
    const closed = localName(name);
    tag = '';
    if (closed === 'c') {
      const value = valueOf(text, type, style, shared);
      if (value === undefined) return;
      sheet.height = row;
      sheet.width = Math.max(sheet.width, column);
      if (row * sheet.width <= maxCells) (sheet.rows[row - 1] ??= [])[column - 1] = value;
    } else if (closed === 'si') shared.strings.push(text);
    else if (closed === 'rPh') isPhonetic = false;
  });
  // saxen only warns of an attribute that it drops, which might be a cell's type.
  parser.on('warn', (error: Error) => {
    throw error;
  });
  // The next chunk is unpacked meanwhile. saxen is slower, and may misread a quote, unless a piece ends with a whole tag.
  let rest: Buffer[] = [];
  for await (const chunk of member.chunks()) {
    const closing = chunk.lastIndexOf('</');
    const end = closing < 0 ? 0 : chunk.indexOf('>', closing) + 1;
    if (end > 0) {
      parser.write(Buffer.concat([...rest, chunk.subarray(0, end)]).toString());
      rest = [];
    }
    rest.push(chunk.subarray(end));
  }
  parser.write(Buffer.concat(rest).toString()).end();
  return sheet;
}
