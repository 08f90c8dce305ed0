import { type FunctionName, quoteName } from '../contract/expressions.ts';
import { parseExpression } from './parse.ts';
import { type Expression, type ExpressionOf, partsOf } from './syntax.ts';

function mentionsIn(text: string): ExpressionOf<'column'>[] {
  return partsOf(parseExpression(text)).filter((part) => part.kind === 'column');
}

/** The columns and formulas that an expression reads, each once, in order of appearance. */
export function columnsOf(text: string): string[] {
  return [...new Set(mentionsIn(text).map(({ name }) => name))];
}

/** The functions whose result is one of their first so many arguments. */
const PICKS: Partial<Record<FunctionName, number>> = {
  min: 2,
  max: 2,
  Alt$: 2,
  Min$: 1,
  Max$: 1,
  MinIf$: 1,
  MaxIf$: 1,
};

function pickedBy(part: Expression): string[] {
  switch (part.kind) {
    case 'column':
      return [part.name];
    case 'element':
    case 'cell':
      return pickedBy(part.operands[0]);
    case 'choice':
      return part.operands.slice(1).flatMap(pickedBy);
    case 'call':
      return part.operands.slice(0, PICKS[part.name] ?? 0).flatMap(pickedBy);
    default:
      return [];
  }
}

/** The columns whose values an expression may give unchanged, as `x[0]`, `max(x, y)` and `c ? x : y` do. */
export function pickedColumnsOf(text: string): string[] {
  return pickedBy(parseExpression(text));
}

/** Renames all at once, so that two names can be swapped, and keeps the rest of the text as it was typed. */
export function renameColumns(text: string, newNames: ReadonlyMap<string, string>): string {
  return replaceColumns(text, newNames, quoteName);
}

/** Puts other text in the place of some columns. */
export function replaceColumns(
  text: string,
  newNames: ReadonlyMap<string, string>,
  spell: (replacement: string) => string = String,
): string {
  let renamed = '';
  let copied = 0;
  for (const { name, start, end } of mentionsIn(text)) {
    const newName = newNames.get(name);
    if (newName === undefined) continue;
    renamed += text.slice(copied, start) + spell(newName);
    copied = end;
  }
  return renamed + text.slice(copied);
}
