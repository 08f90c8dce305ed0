// Computes an expression of a few numbers, where there are no events to hand to the database.
import { ExpressionError, type FunctionName } from '../contract/expressions.ts';
import { listed } from '../contract/wording.ts';
import { parseExpression } from './parse.ts';
import { constantOf, type Expression } from './syntax.ts';

type Operation = (...operands: number[]) => number | boolean;

const OPERATORS: Record<string, Operation | undefined> = {
  '+': (a, b = 0) => a + b,
  '-': (a, b) => (b === undefined ? -a : a - b),
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '^': Math.pow,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '!': (a) => !a,
  '&&': (...all) => all.every(Boolean),
  '||': (...all) => all.some(Boolean),
};

const { abs, exp, hypot, log, log10, max, min, pow, sqrt } = Math;
const FUNCTIONS: Partial<Record<FunctionName, Operation>> = {
  abs,
  exp,
  hypot,
  log,
  log10,
  max,
  min,
  pow,
  sqrt,
  sq: (x) => x * x,
};

/** The function takes the values of `names` in their order. A name may be typed in either case. */
export function arithmeticOf(text: string, names: string[]): (values: number[]) => number {
  function compile(part: Expression): (values: number[]) => number {
    if (part.kind === 'literal' && typeof part.value !== 'string') return () => Number(part.value);
    if (part.kind === 'constant') return () => Number(constantOf(part.word));
    if (part.kind === 'column') {
      const at = names.findIndex((name) => name.toLowerCase() === part.name.toLowerCase());
      if (at < 0) throw new ExpressionError(text, part, `"${part.name}" is none of ${listed(names)}.`);
      return (values) => values[at];
    }
    const operation: Operation | undefined =
      part.kind === 'choice'
        ? (condition, first, second) => (condition ? first : second)
        : part.kind === 'call'
          ? FUNCTIONS[part.name]
          : OPERATORS['operator' in part ? part.operator : ''];
    if (!operation)
      throw new ExpressionError(
        text,
        part,
        `only arithmetic, <, > and ${Object.keys(FUNCTIONS).join(', ')} can be used here.`,
      );
    const operands = part.operands.map(compile);
    return (values) => Number(operation(...operands.map((operand) => operand(values))));
  }
  return compile(parseExpression(text));
}
