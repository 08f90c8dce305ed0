import { quoteName } from '../contract/expressions.ts';
import { parseExpression } from './parse.ts';
import { type ExpressionOf, partsOf } from './syntax.ts';

export { nearestName } from './nearest.ts';

function mentionsIn(text: string): ExpressionOf<'column'>[] {
  return partsOf(parseExpression(text)).filter((part) => part.kind === 'column');
}

/** The columns and formulas that an expression reads, each once, in order of appearance. */
export function columnsOf(text: string): string[] {
  return [...new Set(mentionsIn(text).map(({ name }) => name))];
}

/** Renames all at once, so that two names can be swapped, and keeps the rest of the text as it was typed. */
export function renameColumns(text: string, newNames: ReadonlyMap<string, string>): string {
  let renamed = '';
  let copied = 0;
  for (const { name, start, end } of mentionsIn(text)) {
    const newName = newNames.get(name);
    if (newName === undefined) continue;
    renamed += text.slice(copied, start) + quoteName(newName);
    copied = end;
  }
  return renamed + text.slice(copied);
}
