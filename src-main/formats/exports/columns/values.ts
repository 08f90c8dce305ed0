// The few operations that every target has, on doubles with NaN for missing, on truths that are never missing, and on text.
import type { InputColumn } from '../../../contract/recipe.ts';
import { getOrInsert } from '../../../numerics/memo.ts';

/** These take and give numbers, and are the functions of C's <math.h>. */
export const MATH = [
  ...['fabs', 'sqrt', 'pow', 'exp', 'log', 'log10', 'log2', 'floor', 'trunc', 'rint', 'fmod', 'erf', 'erfc'],
  ...[
    'sin',
    'cos',
    'tan',
    'asin',
    'acos',
    'atan',
    'atan2',
    'sinh',
    'cosh',
    'tanh',
    'asinh',
    'acosh',
    'atanh',
  ],
] as const;
export type MathName = (typeof MATH)[number];

/** A comparison with NaN is false. `absent` is true of missing text, which is the same as no other. */
const TRUTHS = ['<', '<=', '==', 'and', 'or', 'not', 'same', 'contains', 'absent'] as const;

/** `&` takes whole numbers of at most 53 bits, and `bytes` is the length of a text. */
export type Operator = MathName | (typeof TRUTHS)[number] | '+' | '-' | '*' | '/' | '&' | 'where' | 'bytes';

/** `high` and `low` are the limbs of a 64-bit integer. Each but `size` takes an index if the column is a list. */
export type Reading = 'column' | 'high' | 'low' | 'size';

/** Each takes a length and an element, skips NaN, and gives 0 if none is left. */
export type Reduction = 'sum' | 'min' | 'max';

type Form =
  | { kind: 'constant'; value: number | string }
  | { kind: 'operation'; name: Operator }
  | { kind: 'reading'; name: Reading; column: InputColumn }
  | { kind: 'reduction'; name: Reduction }
  | { kind: 'position' };

export type Value = Form & {
  operands: Value[];
  type: 'number' | 'truth' | 'text';
  /** It depends on the position. A reduction never does, so one position serves every loop. */
  varies: boolean;
};
export type Given = Value | number;

/** In the innermost loop, from 0. */
export const POSITION: Value = { kind: 'position', operands: [], type: 'number', varies: true };

export function constant(value: number | string): Value {
  return {
    kind: 'constant',
    value,
    operands: [],
    type: typeof value === 'string' ? 'text' : 'number',
    varies: false,
  };
}

export const valueOf = (given: Given): Value => (typeof given === 'number' ? constant(given) : given);

const anyVaries = (operands: Value[]): boolean => operands.some(({ varies }) => varies);

export function op(name: Operator, ...given: Given[]): Value {
  const operands = given.map(valueOf);
  const isTruth = (TRUTHS as readonly string[]).includes(name);
  const type = name === 'where' ? operands[1].type : isTruth ? 'truth' : 'number';
  return { kind: 'operation', name, operands, type, varies: anyVaries(operands) };
}

export function reading(name: Reading, column: InputColumn, operands: Value[] = []): Value {
  const type = name === 'column' && column.type === 'text' ? 'text' : 'number';
  return { kind: 'reading', name, column, operands, type, varies: anyVaries(operands) };
}

export function reduced(name: Reduction, length: Value, element: Value): Value {
  return { kind: 'reduction', name, operands: [length, element], type: 'number', varies: false };
}

const chained =
  (name: Operator) =>
  (...operands: Given[]): Value =>
    operands.map(valueOf).reduce((left, right) => op(name, left, right));

/** Each works from left to right. */
export const [add, subtract, multiply, divide, all, any] = (['+', '-', '*', '/', 'and', 'or'] as const).map(
  chained,
);

export const less = (x: Given, y: Given): Value => op('<', x, y);
export const atMost = (x: Given, y: Given): Value => op('<=', x, y);
export const equal = (x: Given, y: Given): Value => op('==', x, y);
export const not = (x: Value): Value => op('not', x);
export const where = (test: Value, ifTrue: Given, ifFalse: Given): Value =>
  op('where', test, ifTrue, ifFalse);

export const abs = (x: Given): Value => op('fabs', x);
export const sqrt = (x: Given): Value => op('sqrt', x);
export const floor = (x: Given): Value => op('floor', x);
export const square = (x: Given): Value => multiply(x, x);
export const negated = (x: Given): Value => multiply(-1, x);
export const isMissing = (x: Given): Value => not(equal(x, x));
export const missingIf = (test: Value, x: Given): Value => where(test, NaN, x);

/** −1 below zero, and otherwise 1. */
export const signOf = (x: Given): Value => where(less(x, 0), -1, where(atMost(0, x), 1, NaN));

function keyOf(value: Value): unknown[] {
  if (value.kind === 'constant') return [value.type, Object.is(value.value, -0) ? '-0' : String(value.value)];
  if (value.kind === 'position') return [];
  return [value.name, value.kind === 'reading' && value.column.name];
}

/** All that the outputs need, each after its operands, and with what is computed twice made one. */
export function schedule(outputs: Value[]): { steps: Value[]; stepOf: (value: Value) => Value } {
  const steps: Value[] = [];
  const byKey = new Map<string, number>();
  const places = new Map<Value, number>();
  const stepOf = (value: Value): Value => steps[places.get(value) as number];
  // A chain of formulas can be deeper than the call stack.
  for (const pending = outputs.toReversed(); pending.length > 0;) {
    const value = pending[pending.length - 1];
    const waiting = value.operands.filter((operand) => !places.has(operand));
    pending.push(...waiting.reverse());
    if (waiting.length > 0) continue;
    pending.pop();
    const key = JSON.stringify([keyOf(value), value.operands.map((operand) => places.get(operand))]);
    places.set(
      value,
      getOrInsert(byKey, key, () => steps.push({ ...value, operands: value.operands.map(stepOf) }) - 1),
    );
  }
  return { steps, stepOf };
}
