import { Compiler, type Operand, type Scope } from './compiler.ts';
import { Loop } from './loop.ts';
import { parseExpression } from './parse.ts';
import type { Expression } from './syntax.ts';
import { asReal, asTruth, withoutNaN, stored } from './terms.ts';

export type { Operand, Scope };

/** The loop is null where the expression has one value in each row. */
function prepare(text: string, scope: Scope): { whole: Expression; compiler: Compiler; loop: Loop | null } {
  const whole = parseExpression(text);
  const compiler = new Compiler(text, scope);
  const loop = scope.objectIndex === null && compiler.loops(whole) ? new Loop() : null;
  return { whole, compiler, loop };
}

/** What is left of an expression without its index and its mask. */
function sourceOf(part: Expression): Expression {
  const wraps = part.kind === 'element' || (part.kind === 'call' && part.name === 'masked');
  return wraps ? sourceOf(part.operands[0]) : part;
}

/** A formula. It is a list if it names a list that it neither indexes nor reduces. */
export function compileExpression(text: string, scope: Scope): Operand {
  const { whole, compiler, loop } = prepare(text, scope);
  const term = compiler.term(whole, { loop, padded: false });
  const source = sourceOf(whole);
  // A column that is only passed on keeps its type, so that an unsigned 64-bit ID stays exact.
  const type = source.kind === 'column' ? compiler.column(source).type : null;
  const value = type === 'uint64' ? { sql: term.sql, type } : stored(term);
  return { sql: loop ? loop.over(value.sql) : value.sql, type: value.type, list: loop !== null };
}

/** One DOUBLE for each row, such as a weight. */
export function compileNumber(text: string, scope: Scope): string {
  const { whole, compiler, loop } = prepare(text, scope);
  if (loop)
    compiler.fail(
      whole,
      'This is a list, where one number is needed. Add an index such as [0], or use Sum$.',
    );
  return asReal(withoutNaN(compiler.number(whole, { loop, padded: false })));
}

/** A BOOLEAN that is never NULL: a missing answer fails. An entry passes a cut on a list if any element does. */
export function compileCut(text: string, scope: Scope): string {
  const { whole, compiler, loop } = prepare(text, scope);
  const passes = asTruth(compiler.number(whole, { loop, padded: false }));
  return `(${loop ? `list_contains(${loop.over(passes)}, true)` : passes} IS TRUE)`;
}
