import { splitFields } from '../../kernels/delimited.ts';
import { meaningOf } from './spelling.ts';

const UNIT =
  /^(\[.*\]|\(.*\)|[-–1%°]|[kmgt]?ev(\/c\^?[2²]?|\^?[2²])?|m?rad|deg|[cmnuµ]m|[mnpuµ]s|[fpn]b|kg|a\.u\.|units?|counts)$/i;
/** Tells a title or a log line from column names, when it happens to have as many words. */
const PROSE = /[:=]|\.$|^(the|of|for|from|with|by|and|(start|process|read|open|runn|load|writ)ing)$/i;

export function withoutTrailingBlanks(fields: readonly string[]): string[] {
  return fields.slice(0, fields.findLastIndex((field) => field !== '') + 1);
}

const isBranchList = (line: string): boolean =>
  line.includes(':') &&
  line
    .trim()
    .split(':')
    .every((branch) => /^\w+(\/\w)?$/.test(branch));

/** The ways to split a line into names. A header often has other separators than the rows, above all after `#`. */
function readings(line: string, separator: string): string[][] {
  const split = (text: string, at: string): string[] => splitFields(Buffer.from(text), at);
  const bare = line.replace(/^\s*(#+|%|\/\/) */, '');
  const own = split(bare, separator);
  const others = bare === line && separator !== ' ' ? [] : [...',;\t '].map((other) => split(bare, other));
  return [
    own,
    split(line, separator),
    // R leaves out the name of its row names.
    ...(line.startsWith('"') ? [['', ...own]] : []),
    ...(separator === '\t' ? [bare.trim().split(/\t+/)] : []),
    // "pt [GeV]  eta", and the branch list of TTree::ReadFile, "pt/F:eta/F".
    ...(separator === ' ' ? [bare.trim().split(/(?<!\s)\s+(?![\s[(])/), bare.trim().split(/\s{2,}|\t/)] : []),
    ...(isBranchList(bare) ? [bare.trim().replaceAll(/\/\w/g, '').split(':')] : []),
    ...others,
  ];
}

const countsUp = (fields: readonly string[]): boolean =>
  fields.every((field, index) => field === String(Number(fields[0]) + index));

/** How much the fields look like column names. 0 is not at all. */
function nameScore(fields: readonly string[], separator: string): number {
  const kinds = new Map(fields.map((field) => [field, meaningOf(field).kind]));
  const numbers = fields.filter((field) => kinds.get(field) === 'number');
  const names = fields.filter((field) => /\p{L}/u.test(field) && kinds.get(field) !== 'number');
  const mayHoldNumbers = separator !== ' ' && (numbers.length < names.length || countsUp(numbers));
  if (numbers.length > 0 && !mayHoldNumbers) return 0;
  const weight = (name: string): number =>
    UNIT.test(name) || PROSE.test(name) || kinds.get(name) !== 'word' ? 0.1 : 1;
  return [...new Set(names)].reduce((sum, name) => sum + weight(name), 0);
}

/** Of the lines above the rows, the one that best names the columns. Of equals, the last wins. */
export function findHeader(
  lines: readonly string[],
  separator: string,
  fits: (names: string[]) => boolean,
): { index: number; names: string[] } | null {
  let best = null;
  let bestScore = 0;
  for (const [index, line] of lines.entries()) {
    const names = readings(line, separator).find(fits);
    if (!names) continue;
    const commented = /^\s*#/.test(line);
    if (commented && names.some((name) => /[:=]$/.test(name))) continue;
    const score = nameScore(names, separator) - (commented ? 0.01 : 0);
    if (score > 0 && score >= bestScore) [best, bestScore] = [{ index, names }, score];
  }
  return best;
}

export const isUnitsRow = (fields: readonly string[]): boolean =>
  fields.some((field) => field !== '') &&
  fields.every((field) => field === '' || (UNIT.test(field) && field !== '1'));

/** One word, perhaps with its unit, which a title seldom is. */
export const isLoneName = (line: string): boolean =>
  /^[#%\s"]*\p{L}[^\s,]*(\s*[[(].*[\])])?["\s]*$/u.test(line);

/** pandas heads unnamed columns 0, 1, 2… Null where the rows cannot tell whether the line is that, or an event. */
export function isNumberedHeader(fields: readonly string[], rows: readonly string[][]): boolean | null {
  const numbers = fields.filter((field) => meaningOf(field).kind === 'number');
  if (numbers[0] !== '0' || !countsUp(numbers)) return false;
  const others = rows.filter((row) => row.join() !== fields.join());
  if (others.length === 0) return false;
  const columns = fields.map((_, column) => others.map((row) => row[column]).filter((field) => field !== ''));
  const isAmongRows = (field: string, column: number): boolean => columns[column].includes(field);
  if (fields.some((field, column) => !numbers.includes(field) && isAmongRows(field, column))) return false;
  // pandas spells every real number with a mark, so a bare integer above only those is not one of them.
  const hasNoIntegers = (values: string[]): boolean =>
    values.length > 0 && !values.some((field) => /^[-+]?\d+$/.test(field));
  if (columns.some((values, column) => numbers.includes(fields[column]) && hasNoIntegers(values)))
    return true;
  const recurs = others.length < rows.length - 1;
  if (recurs || numbers.length === 1 || countsUp([...fields, ...others[0]])) return false;
  const isUnnamedIndex = fields[0] === '';
  const isUnlikeRows = !fields.every(isAmongRows);
  return isUnnamedIndex || (numbers.length > 2 && isUnlikeRows) ? true : null;
}
