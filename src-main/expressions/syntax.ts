import type { FunctionName, Span } from '../contract/expressions.ts';

export type UnaryOperator = '-' | '+' | '!' | '~';
type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = Comparison | '+' | '-' | '*' | '/' | '%' | '^' | '&' | '|' | '<<' | '>>';

type Form =
  | { kind: 'literal'; value: number | bigint | boolean | string }
  /** `p4.Pt()` is a column of that name. In `jets[0].Pt()` the span is that of `jets`, and `method` has the rest. */
  | { kind: 'column'; name: string; method?: Span }
  /** `pi`, `true` and the like, which could be mistaken for a column. */
  | { kind: 'constant'; word: string }
  | { kind: 'unary'; operator: UnaryOperator }
  | { kind: 'binary'; operator: BinaryOperator }
  /** Takes any number of operands, so that a long cut is not a deep tree. */
  | { kind: 'logic'; operator: '&&' | '||' }
  | { kind: 'choice' }
  /** The operands are the column and the position. */
  | { kind: 'element' }
  /** `x[i][j]`. The operands are the column and the positions that are given. An empty bracket is `free`. */
  | { kind: 'cell'; free: [outer: boolean, inner: boolean] }
  /** `v.size()` is `Length$(v)` with `size` set, as it counts the lists in a list, and not their elements. */
  | { kind: 'call'; name: FunctionName; size?: true };

export type Expression = Form & Span & { operands: Expression[]; height: number };
export type ExpressionOf<Kind extends Form['kind']> = Extract<Expression, { kind: Kind }>;

export function expression(form: Form, { start, end }: Span, operands: Expression[] = []): Expression {
  const height = 1 + operands.reduce((highest, operand) => Math.max(highest, operand.height), 0);
  return { ...form, start, end, operands, height };
}

/** The expression and everything in it, with the leaves in the order of the text. */
export function partsOf(whole: Expression, parts: Expression[] = []): Expression[] {
  parts.push(whole);
  for (const operand of whole.operands) partsOf(operand, parts);
  return parts;
}

/** Whether it is a column with one index or two. */
export const isIndexed = ({ kind }: Expression): boolean => kind === 'element' || kind === 'cell';

/** The value of a number that is written out, with or without a minus sign. */
export function numberIn(part: Expression): number | null {
  const negated = part.kind === 'unary' && part.operator === '-';
  const digits = negated ? part.operands[0] : part;
  if (digits.kind !== 'literal' || typeof digits.value === 'string') return null;
  return Number(digits.value) * (negated ? -1 : 1);
}

export const constantOf = (word: string): number | boolean => (word === 'pi' ? Math.PI : /true/i.test(word));

/** The column and the number of `x == -999` or `-999 != x[0]`. */
export function namedEquality(part: Expression): { name: string; value: number } | null {
  if (part.kind !== 'binary' || (part.operator !== '==' && part.operator !== '!=')) return null;
  const [first, second] = part.operands;
  const [named, value] = numberIn(second) === null ? [second, numberIn(first)] : [first, numberIn(second)];
  const column = isIndexed(named) ? named.operands[0] : named;
  return value === null || column.kind !== 'column' ? null : { name: column.name, value };
}
