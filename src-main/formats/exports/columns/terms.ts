// The kinds of value that an expression has, and its operators. They mean what those of expressions/ do in SQL.
import type { BinaryOperator, UnaryOperator } from '../../../expressions/syntax.ts';
import * as exact from './integers.ts';
import {
  all,
  any,
  atMost,
  constant,
  divide,
  equal,
  type Given,
  isMissing,
  less,
  missingIf,
  negated,
  not,
  op,
  square,
  type Value,
  valueOf,
  where,
} from './values.ts';

/** A missing answer is neither. */
export interface Truth {
  yes: Value;
  no: Value;
}

/** It is an exact integer if it has `bits`. */
export interface NumberTerm extends Partial<exact.Integer> {
  real: Value;
  truth?: Truth;
}

export interface TextTerm {
  text: Value;
  missing: Value;
}

export type Term = NumberTerm | TextTerm;

export const NEVER = less(1, 0);
export const ALWAYS = less(0, 1);

export const real = (value: Given): NumberTerm => ({ real: valueOf(value) });

export function truth(yes: Value, no = not(yes)): NumberTerm {
  return { real: where(yes, 1, where(no, 0, NaN)), bits: 1, truth: { yes, no } };
}

export function literal(value: number | bigint | boolean | string): Term {
  if (typeof value === 'string') return { text: constant(value), missing: NEVER };
  return typeof value === 'number' ? real(value) : exact.integerOf(BigInt(value));
}

export const isText = (term: Term): term is TextTerm => 'text' in term;

export const isExact = (term: NumberTerm): term is exact.Integer => term.bits !== undefined;

export const isAbsent = (term: Term): Value => (isText(term) ? term.missing : isMissing(term.real));

export const asTruth = ({ real: x, truth: known }: NumberTerm): Truth =>
  known ?? { yes: any(less(x, 0), less(0, x)), no: equal(x, 0) };

/** Drops any fraction, as C does. A real beyond 64 bits is missing. */
export function asInteger(term: NumberTerm): exact.Integer {
  const isWhole = term.limbs || term.truth || term.real.kind === 'constant';
  if (isExact(term) && isWhole) return term;
  // A column that held whole numbers in training may hold fractions in another file.
  const x = op('trunc', term.real);
  return isExact(term)
    ? exact.whole(x, term.bits)
    : exact.whole(where(all(atMost(-(2 ** 63), x), less(x, 2 ** 63)), x, NaN), 63);
}

/** The first where the test holds, and else the second, in the narrowest kind that holds both. */
export function either<T extends Term>(test: Value, first: T, second: T): T;
export function either(test: Value, first: Term, second: Term): Term {
  if (isText(first) || isText(second)) {
    const [a, b] = [first, second] as TextTerm[];
    return {
      text: where(test, a.text, b.text),
      missing: any(all(test, a.missing), all(not(test), b.missing)),
    };
  }
  const pick = (a: Value, b: Value): Value => where(test, a, b);
  return isExact(first) && isExact(second)
    ? exact.picked([first, second], pick)
    : real(pick(first.real, second.real));
}

export function absentIf<T extends Term>(test: Value, term: T): T;
export function absentIf(test: Value, term: Term): Term {
  if (isText(term)) return { ...term, missing: any(term.missing, test) };
  return isExact(term)
    ? exact.picked([term], (part) => missingIf(test, part))
    : real(missingIf(test, term.real));
}

export function applyChoice(condition: NumberTerm, ifTrue: Term, ifFalse: Term): Term {
  const { yes, no } = asTruth(condition);
  return absentIf(not(any(yes, no)), either(yes, ifTrue, ifFalse));
}

export function applyLogic(operator: '&&' | '||', operands: NumberTerm[]): NumberTerm {
  const truths = operands.map(asTruth);
  const [ofYes, ofNo] = operator === '&&' ? [all, any] : [any, all];
  return truth(ofYes(...truths.map(({ yes }) => yes)), ofNo(...truths.map(({ no }) => no)));
}

export function applyUnary(operator: UnaryOperator, term: NumberTerm): NumberTerm {
  switch (operator) {
    case '+':
      return term;
    case '-':
      return isExact(term) ? exact.opposite(term) : real(negated(term.real));
    case '!':
      return truth(asTruth(term).no, asTruth(term).yes);
    case '~':
      return exact.difference(exact.opposite(asInteger(term)), exact.integerOf(1n));
  }
}

/** A test of two texts, which is missing if either is. */
export function textTest(name: 'same' | 'contains', a: TextTerm, b: TextTerm): NumberTerm {
  const [known, holds] = [not(any(a.missing, b.missing)), op(name, a.text, b.text)];
  return truth(all(known, holds), all(known, not(holds)));
}

export function power({ real: x }: NumberTerm, { real: y }: NumberTerm): NumberTerm {
  if (y.kind === 'constant' && y.value === 2) return real(square(x));
  // pow(NaN, 0) is 1, and zero to a negative power is a division by zero.
  return real(missingIf(any(isMissing(x), isMissing(y), all(equal(x, 0), less(y, 0))), op('pow', x, y)));
}

export const quotient = (x: Given, y: Given): Value => missingIf(equal(y, 0), divide(x, y));

function compared(operator: '==' | '<' | '<=', a: NumberTerm, b: NumberTerm): NumberTerm {
  const [x, y] = isExact(a) && isExact(b) ? exact.comparable(a, b) : [a.real, b.real];
  if (operator === '==') return truth(equal(x, y), any(less(x, y), less(y, x)));
  return operator === '<' ? truth(less(x, y), atMost(y, x)) : truth(atMost(x, y), less(y, x));
}

export function applyBinary(operator: BinaryOperator, a: NumberTerm, b: NumberTerm): NumberTerm {
  const integers = (): [exact.Integer, exact.Integer] => [asInteger(a), asInteger(b)];
  switch (operator) {
    case '+':
    case '-':
    case '*':
      if (!isExact(a) || !isExact(b)) return real(op(operator, a.real, b.real));
      return operator === '*' ? exact.product(a, b) : exact.sum(a, b, operator);
    case '/':
      return real(quotient(a.real, b.real));
    case '^':
      return power(a, b);
    case '%':
      return exact.remainder(...integers());
    case '&':
      return exact.bitwiseAnd(...integers());
    case '|':
      return exact.bitwiseOr(...integers());
    case '<<':
      return exact.product(asInteger(a), exact.powerOfTwo(asInteger(b)));
    case '>>':
      return exact.shiftedRight(...integers());
    case '!=':
      return applyUnary('!', compared('==', a, b));
    case '>':
      return compared('<', b, a);
    case '>=':
      return compared('<=', b, a);
    default:
      return compared(operator, a, b);
  }
}
