import { pairs } from 'd3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  categoryAxis,
  fitTicks,
  heightRange,
  paddedRange,
  scaleOf,
} from '../../../src-renderer/marks/axes.ts';
import { pixel } from '../../../src-renderer/marks/plot.ts';

const room = (text) => 6 * text.length + 12;
const labels = (axis, length) => fitTicks(axis, length, room).major.map(({ text }) => text);

test('labels are round numbers, or powers of ten', () => {
  expect(labels({ domain: [0, 1] }, 200)).toEqual(['0.0', '0.2', '0.4', '0.6', '0.8', '1.0']);
  expect(labels({ domain: [5e-4, 20], log: true }, 400)).toEqual(['10⁻³', '10⁻²', '10⁻¹', '1', '10']);
  expect(labels({ domain: [0.5, 3.5], integer: true }, 900)).toEqual(['1', '2', '3']);
  expect(labels(categoryAxis(['a', 'b', 'c', 'd']), 40)).toEqual(['a', 'c']);
});

test('labels lie on the axis, differ and never touch', () => {
  const exponent = fc.double({ min: -12, max: 12, noNaN: true });
  const span = fc.double({ min: -6, max: 9, noNaN: true });
  fc.assert(
    fc.property(
      exponent,
      span,
      fc.boolean(),
      fc.integer({ min: 40, max: 1800 }),
      (start, width, log, length) => {
        const axis = { domain: [10 ** start, 10 ** start * (1 + 10 ** width)], log };
        const scale = scaleOf(axis, [0, length]);
        const { major } = fitTicks(axis, length, room);
        expect(new Set(major.map(({ text }) => text)).size).toBe(major.length);
        for (const { value } of major)
          expect(Math.abs(scale(value) - length / 2)).toBeLessThan(length / 2 + 0.5);
        for (const [a, b] of pairs(major)) {
          expect(scale(b.value) - scale(a.value)).toBeGreaterThanOrEqual((room(a.text) + room(b.text)) / 2);
        }
      },
    ),
    { numRuns: 500 },
  );
});

test('a range is never empty, whatever it must hold', () => {
  const values = fc.array(fc.oneof(fc.float(), fc.constantFrom(0, NaN, 1)), { maxLength: 4 });
  fc.assert(
    fc.property(values, fc.boolean(), (values, log) => {
      for (const [low, high] of [paddedRange(values, { log }), heightRange(values, log)]) {
        expect(high - low).toBeGreaterThan(0);
        expect(high - low).toBeLessThan(Infinity);
        if (log) expect(low).toBeGreaterThan(0);
      }
    }),
  );
});

test('what a log axis cannot show falls below its frame', () => {
  const scale = scaleOf({ domain: [1, 10], log: true }, [100, 0]);
  expect(pixel(scale, 0)).toBeGreaterThan(100);
  expect(pixel(scale, -1)).toBeGreaterThan(100);
  expect(pixel(scale, Infinity)).toBeLessThan(0);
});
