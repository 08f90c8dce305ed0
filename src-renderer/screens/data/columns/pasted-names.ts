import { InputError } from '../../../../src-main/contract/errors.ts';

interface Rename {
  from: string;
  to: string;
}

const ARROW = /->|→|=/;
const SEPARATOR = /[\t,;]|->|→|=/;
const unquoted = (name: string): string => name.trim().replace(/^(["'`])(.*)\1$/, '$2');

/** The names in one line: a header, or a list copied from a script. Spaces separate only if nothing else does. */
function fieldsOf(line: string): string[] {
  const fields = SEPARATOR.test(line) ? line.split(SEPARATOR) : line.trim().split(/\s+/);
  return fields.slice(0, fields.findLastIndex((field) => field.trim()) + 1).map(unquoted);
}

function asPairs(lines: string[], known: Set<string>): Rename[] {
  return lines.map((line) => {
    const [from, to, excess] = fieldsOf(line);
    if (known.has(from) && to && !excess) return { from, to };
    throw new InputError(`“${line.trim()}” is not a column followed by its new name.`);
  });
}

function inOrder(lines: string[], columns: string[]): Rename[] {
  const onePerLine = lines.length > 1 && !lines.some((line) => SEPARATOR.test(line));
  const names = onePerLine ? lines.map(unquoted) : lines.flatMap(fieldsOf);
  if (names.length > columns.length)
    throw new InputError(`There are ${names.length} names for ${columns.length} columns.`);
  return names.map((to, at) => ({ from: columns[at], to }));
}

/** Reads lines of "old, new", or just new names for the columns in order. Gives only the names that change. */
export function pastedRenames(text: string, columns: string[]): Rename[] {
  const lines = text
    .replace(/^\s*#|^\s*\[([^]*)\]\s*$/, '$1')
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
  const known = new Set(columns);
  const couldBeHeader = lines.length === 1 && columns.length === 2;
  const paired =
    ARROW.test(text) ||
    (!couldBeHeader && lines.map(fieldsOf).some((fields) => fields.length === 2 && known.has(fields[0])));
  return (paired ? asPairs(lines, known) : inOrder(lines, columns)).filter(
    ({ from, to }) => to && to !== from,
  );
}
