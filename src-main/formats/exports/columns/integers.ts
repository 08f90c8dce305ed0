// Exact integers in doubles, so that no target needs integers of its own. Those past 53 bits are held in two limbs.
import { LENGTH_BITS } from '../../../expressions/loop.ts';
import {
  abs,
  add,
  all,
  atMost,
  divide,
  equal,
  floor,
  type Given,
  less,
  multiply,
  op,
  reduced,
  type Reduction,
  subtract,
  type Value,
  valueOf,
  where,
} from './values.ts';

export const LIMB = 2 ** 32;
const HALF_LIMB = 2 ** 16;
const DOUBLE_BITS = 53;

/** The number is high × 2³² + low, with low from 0 up to 2³². They stay exact below 2⁸⁴. */
export type Limbs = [high: Value, low: Value];

export interface Integer {
  /** The nearest double, which is the number itself where there are no limbs. */
  real: Value;
  /** It is at most 2^bits in size. */
  bits: number;
  /** A program holds only what its outputs need, so these cost nothing until one is read. */
  limbs?: Limbs;
}

export const realOf = ([high, low]: Limbs): Value => add(multiply(high, LIMB), low);

function carried(high: Given, low: Given): Limbs {
  const carry = floor(divide(low, LIMB));
  return [add(high, carry), subtract(low, multiply(carry, LIMB))];
}

export const limbsOf = ({ real, limbs }: Integer): Limbs => limbs ?? carried(0, real);

/** An integer has no negative zero, which atan2 would tell from the other. */
export const whole = (real: Value, bits: number): Integer => ({ real: where(equal(real, 0), 0, real), bits });

function ofLimbs(limbs: Limbs, bits: number): Integer {
  return { real: realOf(limbs), bits, limbs: bits > DOUBLE_BITS ? limbs : undefined };
}

export function integerOf(value: bigint): Integer {
  const bits = value.toString(2).length;
  const limbs: Limbs = [valueOf(Number(value >> 32n)), valueOf(Number(value & 0xffffffffn))];
  return { ...ofLimbs(limbs, bits), real: valueOf(Number(value)) };
}

/** Applies a choice to each part of some integers. */
export function picked(integers: Integer[], pick: (...parts: Value[]) => Value): Integer {
  const limb = (at: number): Value => pick(...integers.map((it) => limbsOf(it)[at]));
  return {
    real: pick(...integers.map(({ real }) => real)),
    bits: Math.max(...integers.map(({ bits }) => bits)),
    limbs: integers.some(({ limbs }) => limbs) ? [limb(0), limb(1)] : undefined,
  };
}

/** One operation on doubles rounds correctly, so it serves as `real` unless an operand has limbs. */
function result(a: Integer, b: Integer, real: Value, limbs: Limbs, bits: number): Integer {
  const exact = ofLimbs(limbs, bits);
  return a.limbs || b.limbs ? exact : { ...exact, real };
}

export function sum(a: Integer, b: Integer, operator: '+' | '-' = '+'): Integer {
  const [[highA, lowA], [highB, lowB]] = [a, b].map(limbsOf);
  const limbs = carried(op(operator, highA, highB), op(operator, lowA, lowB));
  return result(a, b, op(operator, a.real, b.real), limbs, Math.max(a.bits, b.bits) + 1);
}

export const difference = (a: Integer, b: Integer): Integer => sum(a, b, '-');

export const opposite = (a: Integer): Integer => ({ ...difference(integerOf(0n), a), bits: a.bits });

const withSignOf = (sign: Value, a: Integer): Integer =>
  picked([a, opposite(a)], (plus, minus) => where(less(sign, 0), minus, plus));

export const size = (a: Integer): Integer => ({ ...withSignOf(a.real, a), real: abs(a.real) });

export function product(a: Integer, b: Integer): Integer {
  const bits = a.bits + b.bits;
  // With the signs set aside, no term is larger than the limb that it goes into.
  const [[highA, lowA], [highB, lowB]] = [a, b].map(size).map(limbsOf);
  // The product of the low limbs has 64 bits, so it is made in two halves.
  const upper = floor(divide(lowB, HALF_LIMB));
  const [carry, low] = carried(0, multiply(lowA, upper, HALF_LIMB));
  const limbs = carried(
    add(multiply(highA, abs(b.real)), multiply(lowA, highB), carry),
    add(low, multiply(lowA, subtract(lowB, multiply(upper, HALF_LIMB)))),
  );
  const { real } = whole(multiply(a.real, b.real), bits);
  return result(a, b, real, limbsOf(withSignOf(real, ofLimbs(limbs, bits))), bits);
}

/** Two numbers that compare as the integers do. */
export function comparable(a: Integer, b: Integer): [Given, Given] {
  const couldTie = (a.limbs || b.limbs) && Math.min(a.bits, b.bits) >= DOUBLE_BITS;
  return couldTie ? [difference(a, b).real, 0] : [a.real, b.real];
}

/** C's `%`, which has the sign of the dividend. */
export function remainder(a: Integer, b: Integer): Integer {
  const bits = Math.min(a.bits, b.bits);
  if (!a.limbs && !b.limbs) return whole(op('fmod', a.real, b.real), bits);
  const divisor = size(b);
  if (b.bits < DOUBLE_BITS - 1) {
    const [high, low] = limbsOf(size(a));
    const left = op('fmod', add(op('fmod', multiply(high, LIMB), divisor.real), low), divisor.real);
    return withSignOf(a.real, { real: left, bits });
  }
  // A quotient in doubles is good to 52 bits, so a second leaves it at most one divisor out, and a third is exact.
  let left = size(a);
  for (let turn = 0; turn < 3; turn++) {
    const quotient = { real: floor(divide(left.real, divisor.real)), bits: a.bits };
    left = difference(left, product(quotient, divisor));
  }
  const under = less(left.real, 0);
  left = picked([sum(left, divisor), left], (raised, kept) => where(under, raised, kept));
  return withSignOf(a.real, ofLimbs(limbsOf(left), bits));
}

export function bitwiseAnd(a: Integer, b: Integer): Integer {
  const bits = Math.max(a.bits, b.bits);
  if (bits < DOUBLE_BITS) return { real: op('&', a.real, b.real), bits };
  const [[highA, lowA], [highB, lowB]] = [a, b].map(limbsOf);
  return ofLimbs([op('&', highA, highB), op('&', lowA, lowB)], bits);
}

export function bitwiseOr(a: Integer, b: Integer): Integer {
  return { ...difference(sum(a, b), bitwiseAnd(a, b)), bits: Math.max(a.bits, b.bits) };
}

/** 2 to the power of a shift's count, which is missing outside 0 to 63. */
export function powerOfTwo({ real, bits }: Integer): Integer {
  const inRange = all(atMost(0, real), atMost(real, 63));
  return { real: where(inRange, op('pow', 2, real), NaN), bits: Math.min(2 ** bits, 63) };
}

export function shiftedRight(a: Integer, count: Integer): Integer {
  const over = (real: Value): Integer => ({
    real: floor(divide(real, powerOfTwo(count).real)),
    bits: a.bits,
  });
  if (!a.limbs) return over(a.real);
  return { ...sum(over(multiply(a.limbs[0], LIMB)), over(a.limbs[1])), bits: a.bits };
}

export const countOf = (real: Value): Integer => ({ real, bits: LENGTH_BITS });

export function reducedExactly(name: Reduction, length: Value, element: Integer): Integer {
  const bits = element.bits + (name === 'sum' ? LENGTH_BITS : 0);
  const real = reduced(name, length, element.real);
  if (!element.limbs && (name !== 'sum' || bits <= DOUBLE_BITS)) return { real, bits };
  const [high, low] = limbsOf(element);
  const top = reduced(name, length, high);
  const counted = name === 'sum' ? low : where(equal(high, top), low, NaN);
  const exact = ofLimbs(carried(top, reduced(name, length, counted)), bits);
  return element.bits > LENGTH_BITS ? exact : { ...exact, real };
}
