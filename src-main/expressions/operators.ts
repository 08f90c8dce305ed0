import type { BinaryOperator, UnaryOperator } from './syntax.ts';
import {
  asInteger,
  asReal,
  asTruth,
  EXACT_BITS,
  integer,
  integerType,
  isExact,
  real,
  letIn,
  type Term,
  truth,
  unified,
  where,
} from './terms.ts';

const widened = (term: Term, bits: number): string => `CAST(${asInteger(term).sql} AS ${integerType(bits)})`;
const bitsOf = (term: Term): number => asInteger(term).bits;
export const nonZero = (sql: string): string => where(sql, (value) => `${value} <> 0`);

/** Integers stay exact while the widest SQL integer is sure to hold the result. */
function arithmetic(operator: '+' | '-' | '*', left: Term, right: Term): Term {
  if (isExact(left) && isExact(right)) {
    const bits = operator === '*' ? bitsOf(left) + bitsOf(right) : Math.max(bitsOf(left), bitsOf(right)) + 1;
    if (bits <= EXACT_BITS)
      return integer(`(${widened(left, bits)} ${operator} ${widened(right, bits)})`, bits);
  }
  return real(`(${asReal(left)} ${operator} ${asReal(right)})`);
}

/** C's operators on integers. A remainder is smaller than either operand. */
function integral(operator: '%' | '&' | '|', left: Term, right: Term): Term {
  const bits = Math.max(bitsOf(left), bitsOf(right));
  const [a, b] = [widened(left, bits), widened(right, bits)];
  if (operator !== '%') return integer(`(${a} ${operator} ${b})`, bits);
  return integer(`(${a} % ${nonZero(b)})`, Math.min(bitsOf(left), bitsOf(right)));
}

const shiftCount = (term: Term): string =>
  `CAST(${where(asInteger(term).sql, (count) => `${count} BETWEEN 0 AND 63`)} AS HUGEINT)`;

export function power(base: Term, exponent: Term): Term {
  // pow(NaN, 0) is 1, and zero to a negative power is a division by zero.
  const defined = (x: string, y: string): string =>
    `NOT (isnan(${x}) OR isnan(${y}) OR (${x} = 0 AND ${y} < 0))`;
  if (exponent.sql === '2') return real(`pow(${asReal(base)}, 2)`);
  return real(
    letIn([asReal(base), asReal(exponent)], (x, y) => `CASE WHEN ${defined(x, y)} THEN pow(${x}, ${y}) END`),
  );
}

export function applyBinary(operator: BinaryOperator, left: Term, right: Term): Term {
  switch (operator) {
    case '+':
    case '-':
    case '*':
      return arithmetic(operator, left, right);
    case '/':
      return real(`(${asReal(left)} / ${nonZero(asReal(right))})`);
    case '^':
      return power(left, right);
    case '%':
    case '&':
    case '|':
      return integral(operator, left, right);
    case '<<':
      // It is a product, as DuckDB refuses to shift a negative number left.
      return arithmetic('*', asInteger(left), integer(`(CAST(1 AS HUGEINT) << ${shiftCount(right)})`, 63));
    case '>>':
      return integer(`(CAST(${asInteger(left).sql} AS HUGEINT) >> ${shiftCount(right)})`, bitsOf(left));
    default:
      return truth(unified([left, right], (a, b) => `(${a} ${operator} ${b})`).sql);
  }
}

/** Applies an SQL function or sign that changes neither the size nor the kind of a number. */
export function keepingSize(name: string, term: Term): Term {
  const number = term.kind === 'real' ? term : integer(widened(term, bitsOf(term)), bitsOf(term));
  return { ...number, sql: `(${name}(${number.sql}))` };
}

export function applyUnary(operator: UnaryOperator, operand: Term): Term {
  switch (operator) {
    case '+':
      return operand;
    case '-':
      return keepingSize('-', operand);
    case '!':
      return truth(`(NOT ${asTruth(operand)})`);
    case '~':
      return keepingSize('~', asInteger(operand));
  }
}

export function applyLogic(operator: '&&' | '||', operands: Term[]): Term {
  return truth(`(${operands.map(asTruth).join(operator === '&&' ? ' AND ' : ' OR ')})`);
}

/** Missing where the condition is. */
export function applyChoice(condition: Term, ifTrue: Term, ifFalse: Term): Term {
  return unified([ifTrue, ifFalse], (a, b) =>
    letIn(
      [asTruth(condition), a, b],
      (test, x, y) => `CASE WHEN ${test} THEN ${x} WHEN NOT ${test} THEN ${y} END`,
    ),
  );
}
