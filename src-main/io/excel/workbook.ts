// Follows ECMA-376, part 1, sections 18.2 (workbook), 18.4 (shared strings) and 18.8 (styles).
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { ZipMember } from '../zip/archive.ts';
import { asUnicode, attributesOf, damage, elementFinder, richText } from './xml.ts';

/** What the sheets' cells refer to. */
export interface Workbook {
  sheets: { name: string; member: ZipMember }[];
  strings: string[];
  /** By style, whether it shows a number as a date or time. */
  isDate: boolean[];
  /** In milliseconds from 1970. */
  dayZero: number;
}

/** The built-in formats of dates and times, with those of East Asia and Thailand. */
const DATE_FORMATS = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
];
/** Excel's own limit. */
const LONGEST_FORMAT = 255;

const tagsNamed = (xml: string, name: string): Map<string, string>[] =>
  Array.from(elementFinder(name)(xml), ({ tag }) => attributesOf(tag));

const contentOf = (xml: string, name: string): string => elementFinder(name)(xml).next().value?.content ?? '';

/** Letters in quotes, in brackets, or after a backslash or a mark of padding are not part of a pattern. */
const showsDate = (code: string): boolean =>
  /[ymdhs]/i.test(code.slice(0, LONGEST_FORMAT).replaceAll(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, ''));

function dateStyles(styles: string): boolean[] {
  const formats = tagsNamed(contentOf(styles, 'numFmts'), 'numFmt');
  const own = new Map(
    formats.map((format) => [format.get('numFmtId'), showsDate(format.get('formatCode') ?? '')]),
  );
  return tagsNamed(contentOf(styles, 'cellXfs'), 'xf').map((style) => {
    const id = style.get('numFmtId');
    return own.get(id) ?? DATE_FORMATS.some(([first, last]) => Number(id) >= first && Number(id) <= last);
  });
}

export async function readWorkbook(members: ZipMember[]): Promise<Workbook> {
  const byPath = new Map(members.map((member) => [`/${member.name.toLowerCase()}`, member]));
  function partAt(target = ''): ZipMember {
    const member = byPath.get(posix.resolve('/xl', asUnicode(target)).toLowerCase());
    if (!member) throw damage('a part of it is missing');
    return member;
  }
  const read = async (target?: string): Promise<string> =>
    (await buffer(partAt(target).chunks())).toString('latin1');

  const links = tagsNamed(await read('_rels/workbook.xml.rels'), 'Relationship');
  const targets = new Map(links.map((link) => [link.get('Id'), link.get('Target')]));
  async function linked(kind: string): Promise<string> {
    const link = links.find((each) => each.get('Type')?.endsWith(`/${kind}`));
    return link ? read(link.get('Target')) : '';
  }

  const workbook = await read('workbook.xml');
  const from1904 = /^(1|true)$/.test(tagsNamed(workbook, 'workbookPr')[0]?.get('date1904') ?? '');
  return {
    // Excel lists a module of old macros as a sheet that has no part.
    sheets: tagsNamed(workbook, 'sheet')
      .filter((sheet) => sheet.get('id') !== '')
      .map((sheet) => ({
        name: asUnicode(sheet.get('name') ?? ''),
        member: partAt(targets.get(sheet.get('id'))),
      })),
    strings: Array.from(elementFinder('si')(await linked('sharedStrings')), ({ content }) =>
      richText(content),
    ),
    isDate: dateStyles(await linked('styles')),
    dayZero: from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30),
  };
}
