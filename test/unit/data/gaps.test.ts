import fc from 'fast-check';
import { expect, test } from 'vitest';
import { closeGaps, keepFlagsOfBits, packBits } from '../../../src-main/kernels/gaps.ts';
import { bytesOf } from '../../../src-main/kernels/gather.ts';

const flagLists = fc.array(fc.oneof(fc.constant(0), fc.nat(255)), { maxLength: 100, size: 'max' });
const bitAt = (bits, at) => (bits[at >> 3] >> (at & 7)) & 1;

test('any flag but 0 sets its bit, and bits clear flags again', () => {
  fc.assert(
    fc.property(flagLists, (flags) => {
      const { bits, zeros } = packBits(Uint8Array.from(flags));
      expect(flags.map((_, at) => bitAt(bits, at))).toEqual(flags.map((flag) => +(flag > 0)));
      expect(zeros).toBe(flags.filter((flag) => flag === 0).length);
      const others = Uint8Array.from(flags, (_, at) => at % 3);
      expect([...keepFlagsOfBits(bits, others)]).toEqual(flags.map((flag, at) => (flag ? at % 3 : 0)));
    }),
  );
});

const presentIn = ({ gaps }, count) =>
  Array.from({ length: count }, (_, at) => (gaps ? bitAt(gaps.bits, at) : 1));

test.each([Uint8Array, Int32Array, Float32Array, Float64Array])(
  'only flagged values are kept, of %o',
  (Kind) => {
    fc.assert(
      fc.property(flagLists, (flags) => {
        // As floats, these integers would be NaN.
        const values = Kind.from(flags, (_, at) => -1 - at);
        const closed = closeGaps(values, Uint8Array.from(flags));
        expect([...closed.kept]).toEqual([...bytesOf(values.filter((_, at) => flags[at] > 0))]);
        expect(presentIn(closed, flags.length)).toEqual(flags.map((flag) => +(flag > 0)));
      }),
    );
  },
);

test.each([Float32Array, Float64Array])('NaN is a gap, and no other number is, in %o', (Kind) => {
  const numbers = fc.constantFrom(NaN, Infinity, -Infinity, 0, -0, 1, 0.5, -2, 1e-44);
  fc.assert(
    fc.property(
      fc.array(fc.tuple(numbers, fc.boolean()), { maxLength: 100, size: 'max' }),
      fc.boolean(),
      (rows, hasFlags) => {
        const values = Kind.from(rows, ([value]) => value);
        const present = rows.map(([value, flag]) => +(!Number.isNaN(value) && (flag || !hasFlags)));
        const closed = closeGaps(values, hasFlags ? Uint8Array.from(rows, ([, flag]) => +flag) : undefined);
        expect([...closed.kept]).toEqual([...bytesOf(values.filter((_, at) => present[at]))]);
        expect(presentIn(closed, rows.length)).toEqual(present);
        expect(closed.gaps?.zeros ?? 0).toBe(present.filter((flag) => !flag).length);
      },
    ),
  );
});

test('a NaN is found after thousands of numbers', () => {
  const values = new Float32Array(5000).fill(NaN, 4999);
  expect(closeGaps(values).gaps.zeros).toBe(1);
});
