// onnxruntime has most of C's functions in single precision only, or not at all. These build them from those that it has in double.
import { range } from 'd3-array';
import {
  abs,
  add,
  any,
  atMost,
  divide,
  equal,
  floor,
  type Given,
  isMissing,
  less,
  missingIf,
  multiply,
  negated,
  op,
  type Operator,
  signOf,
  sqrt,
  square,
  subtract,
  type Value,
  valueOf,
  where,
} from '../columns/values.ts';

const sin = (x: Given): Value => op('sin', x);
const exp = (x: Given): Value => op('exp', x);
const log = (x: Given): Value => op('log', x);
const atan2 = (y: Given, x: Given): Value => op('atan2', y, x);

/** Near a zero of the cosine only the quotient keeps its digits, and near ±1 only the difference stays within them. */
function cos(x: Value): Value {
  const nearOne = subtract(1, multiply(2, square(sin(divide(x, 2)))));
  return where(less(0.7, abs(sin(x))), divide(sin(multiply(2, x)), multiply(2, sin(x))), nearOne);
}

/** From −1 to 1. Each step takes an error to a third of its cube. */
function atanNearZero(z: Value): Value {
  const refine = (angle: Value): Value => {
    const [sine, cosine] = [sin(angle), op('cos', angle)];
    return add(angle, divide(subtract(multiply(z, cosine), sine), add(cosine, multiply(z, sine))));
  };
  return refine(refine(divide(z, add(1, multiply(0.28, square(z))))));
}

/** True of −0 too. */
const hasMinus = (x: Value): Value => any(less(x, 0), less(divide(1, x), 0));

function angleOf(y: Value, x: Value): Value {
  const [across, along] = [abs(y), abs(x)];
  const steep = less(along, across);
  const acute = atanNearZero(where(steep, divide(along, across), divide(across, along)));
  const diagonal = where(equal(across, 0), 0, Math.PI / 4);
  const first = where(equal(across, along), diagonal, where(steep, subtract(Math.PI / 2, acute), acute));
  return multiply(where(hasMinus(y), -1, 1), where(hasMinus(x), subtract(Math.PI, first), first));
}

const otherSide = (x: Value): Value => sqrt(multiply(subtract(1, x), add(1, x)));

/** log(1 + x), with the rounding of the sum divided out. */
function log1p(x: Value): Value {
  const sum = add(1, x);
  return where(equal(sum, 1), x, divide(multiply(log(sum), x), subtract(sum, 1)));
}

/** Above this, x² + 1 is x². */
const LARGE = 1e9;

const ofLarge = (x: Value, otherwise: Value): Value =>
  where(less(LARGE, x), add(log(x), Math.LN2), otherwise);

/** A whole power of the base has a whole logarithm, which `floor` would otherwise miss. */
function logarithm(base: number): (x: Value) => Value {
  return (x) => {
    const rough = divide(log(x), Math.log(base));
    const nearest = op('rint', rough);
    return where(equal(op('pow', base, nearest), x), nearest, rough);
  };
}

/** 7.6.2 and 7.9.2 of the NIST Digital Library of Mathematical Functions: erf below 2 in size, and erfc above it. */
function errorFunctions(x: Value): { small: Value; erf: Value; tail: Value } {
  const [size, density] = [abs(x), multiply(2 / Math.sqrt(Math.PI), exp(negated(square(x))))];
  const series = range(30, 0, -1).reduce(
    (rest, n) => add(1, multiply(divide(square(x), n + 0.5), rest)),
    valueOf(1),
  );
  const fraction = range(50, 0, -1).reduce((rest, n) => add(size, divide(n / 2, rest)), size);
  return { small: less(size, 2), erf: multiply(density, x, series), tail: divide(density, 2, fraction) };
}

export const derived: Partial<Record<Operator, (...operands: Value[]) => Value>> = {
  floor: (x) => subtract(op('rint', x), where(less(x, op('rint', x)), 1, 0)),
  trunc: (x) => multiply(signOf(x), floor(abs(x))),
  cos,
  tan: (x) => divide(sin(x), op('cos', x)),
  atan2: (y, x) => missingIf(any(isMissing(x), isMissing(y)), angleOf(y, x)),
  atan: (x) => atan2(x, 1),
  asin: (x) => atan2(x, otherSide(x)),
  acos: (x) => atan2(otherSide(x), x),
  cosh: (x) => divide(add(exp(x), exp(negated(x))), 2),
  sinh: (x) =>
    where(
      less(abs(x), 1),
      multiply(op('tanh', x), op('cosh', x)),
      divide(subtract(exp(x), exp(negated(x))), 2),
    ),
  asinh: (x) =>
    multiply(
      signOf(x),
      ofLarge(abs(x), log1p(add(abs(x), divide(square(x), add(1, sqrt(add(1, square(x)))))))),
    ),
  acosh: (x) =>
    where(
      atMost(1, x),
      ofLarge(x, log1p(add(subtract(x, 1), sqrt(multiply(subtract(x, 1), add(x, 1)))))),
      NaN,
    ),
  atanh: (x) => multiply(signOf(x), 0.5, log1p(divide(multiply(2, abs(x)), subtract(1, abs(x))))),
  log10: logarithm(10),
  log2: logarithm(2),
  erf(x) {
    const { small, erf, tail } = errorFunctions(x);
    return where(small, erf, multiply(signOf(x), subtract(1, tail)));
  },
  erfc(x) {
    const { small, erf, tail } = errorFunctions(x);
    return where(small, subtract(1, erf), where(less(x, 0), subtract(2, tail), tail));
  },
  // A tensor of text has no missing value.
  absent: () => less(1, 0),
};
