import { Compiler, type Operand, type Scope } from './compiler.ts';
import type { Place } from './lists.ts';
import { Loop } from './loop.ts';
import { parseExpression } from './parse.ts';
import { type Expression, isIndexed } from './syntax.ts';
import { asReal, asTruth, withoutNaN, stored } from './terms.ts';

export type { Operand, Scope };

/** The loop is null where the expression has one value in each row. */
function prepare(text: string, scope: Scope): { whole: Expression; compiler: Compiler; place: Place } {
  const whole = parseExpression(text);
  const compiler = new Compiler(text, scope);
  const { objectIndex, objectCell } = scope;
  const depth = compiler.depth(whole);
  const index = `CAST(${objectIndex ?? 0} AS BIGINT)`;
  // A row that is one object fixes the first level, and one that is an element of a list within a list fixes both.
  const fixed = objectIndex === null ? 0 : objectCell ? 2 : 1;
  const loop = depth > fixed ? new Loop(depth === 2, fixed === 1 ? index : undefined) : null;
  const position = loop?.position ?? { outer: index, iteration: index, ...(fixed === 2 && objectCell) };
  return { whole, compiler, place: { loop, position, padded: false } };
}

/** What is left of an expression without its index and its mask. */
function sourceOf(part: Expression): Expression {
  const wraps = isIndexed(part) || (part.kind === 'call' && part.name === 'masked');
  return wraps ? sourceOf(part.operands[0]) : part;
}

/** A formula. It is a list if it names a list that it neither indexes nor reduces. */
export function compileExpression(text: string, scope: Scope): Operand {
  const { whole, compiler, place } = prepare(text, scope);
  const { loop } = place;
  const named = whole.kind === 'column' ? compiler.column(whole) : null;
  if (named?.sizes && scope.objectIndex === null) return named;
  const term = compiler.term(whole, place);
  const source = sourceOf(whole);
  // A column that is only passed on keeps its type, so that an unsigned 64-bit ID stays exact.
  const type = source.kind === 'column' ? compiler.column(source).type : null;
  const value = type === 'uint64' ? { sql: term.sql, type } : stored(term);
  if (!loop) return { ...value, list: false };
  return {
    sql: loop.over(value.sql),
    type: value.type,
    list: true,
    ...(loop.sizes && { sizes: loop.sizes }),
  };
}

/** One DOUBLE for each row, such as a weight. */
export function compileNumber(text: string, scope: Scope): string {
  const { whole, compiler, place } = prepare(text, scope);
  const { loop } = place;
  if (loop)
    compiler.fail(
      whole,
      'This is a list, where one number is needed. Add an index such as [0], or use Sum$.',
    );
  return asReal(withoutNaN(compiler.number(whole, place)));
}

/** A BOOLEAN that is never NULL: a missing answer fails. An entry passes a cut on a list if any element does. */
export function compileCut(text: string, scope: Scope): string {
  const { whole, compiler, place } = prepare(text, scope);
  const { loop } = place;
  const passes = asTruth(compiler.number(whole, place));
  return `(${loop ? `list_contains(${loop.over(passes)}, true)` : passes} IS TRUE)`;
}
