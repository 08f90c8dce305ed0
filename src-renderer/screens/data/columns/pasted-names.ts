import { InputError } from '../../../../src-main/contract/errors.ts';

interface Rename {
  from: string;
  to: string;
}

const unquoted = (name: string): string => name.trim().replace(/^(["'`])(.*)\1$/, '$2');
const split = (text: string, separator: RegExp): string[] =>
  text.split(separator).map(unquoted).filter(Boolean);

/** The names in one line: a header, or a list copied from a script. Spaces separate only if nothing else does. */
function fieldsOf(line: string): string[] {
  const separator = /[\t,;]|->|→|=/;
  return split(line, separator.test(line) ? separator : /\s+/);
}

/**
 * Reads either lines of "old, new", or just new names, for the columns in order.
 * Returns only the names that change.
 */
export function pastedRenames(text: string, columns: string[]): Rename[] {
  const lines = text
    .trim()
    .replace(/^#|^\[([^]*)\]$/, '$1')
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
  const rows = lines.map(fieldsOf);
  const known = new Set(columns);
  const couldBeHeader = rows.length === 1 && columns.length === 2 && !/->|→|=/.test(text);
  if (!couldBeHeader && rows.some((row) => row.length === 2 && known.has(row[0]))) {
    const stray = rows.findIndex((row) => row.length !== 2 || !known.has(row[0]));
    if (stray >= 0)
      throw new InputError(`“${lines[stray].trim()}” is not a column followed by its new name.`);
    return rows.map(([from, to]) => ({ from, to })).filter(({ from, to }) => from !== to);
  }
  const onePerLine = lines.length > 1 && !/[\t,;]/.test(text);
  const names = onePerLine ? lines.map(unquoted) : rows.flat();
  if (names.length > columns.length)
    throw new InputError(`There are ${names.length} names for ${columns.length} columns.`);
  return names.map((to, at) => ({ from: columns[at], to })).filter(({ from, to }) => from !== to);
}
