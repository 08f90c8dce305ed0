import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoteName } from '../../../src-main/contract/expressions.ts';
import { columnsOf } from '../../../src-main/expressions/names.ts';
import { parseExpression } from '../../../src-main/expressions/parse.ts';
import { asNumbers, tableOf } from './table.ts';

const columns = [
  ['x', 'float64', [1.5, -2.25, 0, null, 40, 3]],
  ['y', 'float32', [0.5, 8, -1, 2, null, 0]],
  ['n', 'int32', [3, 0, -7, 1, 2, null]],
  ['ok', 'bool', [true, false, true, null, false, true]],
  ['v', 'float32[]', [[1, 5, 3], [], [-2], [0, null, 4], [2, 2], [0.25, -8, 1, 6]]],
  ['w', 'int32[]', [[2, 0], [1], [], [1, 1, 1], [0, 1, 2], [3, -1]]],
];
const rows = columns[0][2].map((_, row) =>
  Object.fromEntries(columns.map(([name, , all]) => [name, asNumbers(all[row])])),
);
const table = await tableOf(columns);

// The twin: a generated expression is its text, the lists that it loops over, and a plain function of (row, position).
const strict =
  (compute) =>
  (...values) => {
    const result = values.includes(null) ? null : compute(...values);
    return result === null || Number.isNaN(Number(result)) ? null : Number(result);
  };
const whole = (compute) =>
  strict((...values) => compute(...values.map((value) => BigInt(Math.trunc(value)))));
const OPERATIONS = {
  '(# + #)': strict((a, b) => a + b),
  '(# - #)': strict((a, b) => a - b),
  '(# * #)': strict((a, b) => a * b),
  '(# / #)': strict((a, b) => (b === 0 ? null : a / b)),
  '(# % #)': whole((a, b) => (b === 0n ? null : a % b)),
  '(# & #)': whole((a, b) => a & b),
  '(# | #)': whole((a, b) => a | b),
  '(# < #)': strict((a, b) => a < b),
  '(# >= #)': strict((a, b) => a >= b),
  '(# == #)': strict((a, b) => a === b),
  '(# && #)': (a, b) => (a === 0 || b === 0 ? 0 : strict(() => 1)(a, b)),
  '(# || #)': (a, b) => (a || b ? 1 : strict(() => 0)(a, b)),
  '(# ? # : #)': (test, a, b) => (test === null ? null : test ? a : b),
  '(-#)': strict((a) => -a),
  '(!#)': strict((a) => !a),
  'abs(#)': strict(Math.abs),
  'sqrt(#)': strict(Math.sqrt),
  'floor(#)': strict(Math.floor),
  'min(#, #)': strict(Math.min),
  'max(#, #)': strict(Math.max),
  'fmod(#, #)': strict((a, b) => a % b),
  'isnan(#)': (a) => Number(a === null),
};
const REDUCTIONS = {
  Sum$: (values) => values.reduce((sum, value) => sum + value, 0),
  Max$: (values) => (values.length ? Math.max(...values) : 0),
  Min$: (values) => (values.length ? Math.min(...values) : 0),
};

function elements({ lists, at }, row) {
  const length = lists.length ? Math.min(...lists.map((name) => row[name].length)) : 1;
  return Array.from({ length }, (_, position) => at(row, position));
}

const leaves = fc.constantFrom(
  ...['x', 'y', 'n', 'ok'].map((name) => ({ text: name, lists: [], at: (row) => row[name] })),
  ...['v', 'w'].map((name) => ({ text: name, lists: [name], at: (row, position) => row[name][position] })),
  ...[0, 1, 2, 0.5].map((value) => ({ text: String(value), lists: [], at: () => value })),
  { text: 'Iteration$', lists: [], at: (_, position) => position },
);

const { any } = fc.letrec((tie) => ({
  any: fc.oneof(
    { maxDepth: 4, depthSize: 'large' },
    leaves,
    tie('operation'),
    tie('operation'),
    tie('operation'),
    tie('reduction'),
    tie('element'),
  ),
  operation: fc
    .tuple(fc.constantFrom(...Object.keys(OPERATIONS)), tie('any'), tie('any'), tie('any'))
    .map(([pattern, ...all]) => {
      const operands = all.slice(0, pattern.split('#').length - 1);
      const texts = operands.map(({ text }) => text);
      return {
        text: pattern.replaceAll('#', () => texts.shift()),
        lists: operands.flatMap(({ lists }) => lists),
        at: (row, position) => OPERATIONS[pattern](...operands.map(({ at }) => at(row, position))),
      };
    }),
  reduction: fc.tuple(fc.constantFrom(...Object.keys(REDUCTIONS)), tie('any')).map(([name, inner]) => ({
    text: `${name}(${inner.text})`,
    lists: [],
    at: (row) => REDUCTIONS[name](elements(inner, row).filter((value) => value !== null)),
  })),
  element: tie('any').map(({ text, lists, at }) => ({
    text: `v[${text}]`,
    lists,
    at: (row, position) => strict((index) => row.v[Math.trunc(index)] ?? null)(at(row, position)),
  })),
}));

test('agrees with a plain interpreter', async () => {
  await fc.assert(
    fc.asyncProperty(any, async (twin) => {
      const expected = rows.map((row) => (twin.lists.length ? elements(twin, row) : twin.at(row, 0)));
      expect(asNumbers(await table.values(twin.text)), twin.text).toEqual(asNumbers(expected));
      expect(await table.passes(twin.text), twin.text).toEqual(
        rows.map((row) => elements(twin, row).some(Boolean)),
      );
    }),
    { numRuns: 400 },
  );
});

test('any name survives quoting', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.string()), (name) => {
      expect(columnsOf(`1 + ${quoteName(name)}`)).toEqual([name]);
    }),
    { numRuns: 1000 },
  );
});

test('any text parses, or is refused with a place inside it', () => {
  const pieces = fc.constantFrom(
    ...'x 1 . e ( ) [ ] , ? : - ! && < ^ " ` $ Sum$ abs TMath:: 0x not'.split(' '),
    ' ',
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces }), (text) => {
      try {
        parseExpression(text);
      } catch (error) {
        expect(error.problem.end).toBeLessThanOrEqual(text.length);
      }
    }),
    { numRuns: 3000 },
  );
});
