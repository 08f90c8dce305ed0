// hucre lays out every cell before it counts them, and passes over damage in silence, so this pass comes first.
import { Readable } from 'node:stream';
import { parseCellRef } from 'hucre/xlsx';
// @ts-expect-error It comes without types.
import { Parser } from 'saxen';
import type { ZipMember } from '../zip.ts';

/** How far the values of a sheet reach. */
export interface UsedRange {
  rows: number;
  columns: number;
}

const [MAX_ROWS, MAX_COLUMNS] = [2 ** 20, 2 ** 14];

/** By row, column and double, the digits of each integer that no double holds. Null where two sheets differ in them. */
export type LongIntegers = Map<string, string | null>;

/** It throws an error that names any damage which would lose or misplace a value. */
export async function surveySheets(
  members: ZipMember[],
): Promise<{ usedRanges: UsedRange[]; longIntegers: LongIntegers }> {
  const longIntegers: LongIntegers = new Map();
  const usedRanges: UsedRange[] = [];
  let [strings, lastString] = [0, -1];
  for (const member of members) {
    const used = { rows: 0, columns: 0 };
    let [root, tag, row, column, isShared] = ['', '', 0, 0, false];
    const parser = new Parser();
    parser.on('openTag', (name: string, attributes: () => Record<string, string | undefined>) => {
      tag = name.slice(name.indexOf(':') + 1);
      root ||= tag;
      if (root === 'sst') strings += Number(tag === 'si');
      else if (root !== 'worksheet') parser.stop();
      else if (tag === 'row') {
        const next = Number(attributes().r ?? row + 1);
        if (!(next > row && next <= MAX_ROWS)) throw new Error('its rows are out of order');
        [row, column] = [next, 0];
      } else if (tag === 'c') {
        const { r: address, t: type } = attributes();
        const place = address ? parseCellRef(address) : { row: row - 1, col: column };
        if (!(place.row === row - 1 && place.col >= column && place.col < MAX_COLUMNS))
          throw new Error('its cells are out of order');
        [column, isShared] = [place.col + 1, type === 's'];
      } else if (tag === 'v' || tag === 'is')
        [used.rows, used.columns] = [row, Math.max(used.columns, column)];
    });
    parser.on('text', (text: string) => {
      if (tag !== 'v') return;
      if (isShared) lastString = Math.max(lastString, Number(text));
      else if (/^-?\d{16,}$/.test(text)) {
        const key = [row - 1, column - 1, Number(text)].join();
        longIntegers.set(key, longIntegers.has(key) && longIntegers.get(key) !== text ? null : text);
      }
    });
    parser.on('error', (error: Error) => {
      if (root === 'worksheet' || root === 'sst') throw error;
    });
    parser.parse(Buffer.concat(await Readable.from(member.chunks()).toArray()).toString('latin1'));
    if (root === 'worksheet') usedRanges.push(used);
  }
  if (!(lastString < strings)) throw new Error('a cell refers to text that it lacks');
  return { usedRanges, longIntegers };
}
