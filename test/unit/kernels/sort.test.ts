import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kernels } from '../../../src-main/kernels/addon.ts';
import { argsort } from '../../../src-main/kernels/sort.ts';
import { setThreads } from '../../../src-main/kernels/threads.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';

const slowArgsort = (values) =>
  Uint32Array.from(
    [...values.keys()].sort(
      (a, b) => isNaN(values[a]) - isNaN(values[b]) || (values[a] > values[b]) - (values[a] < values[b]),
    ),
  );

test.each([
  [Float32Array, fc.float()],
  [Float64Array, fc.oneof(fc.double(), fc.double({ min: 1, max: 1 + 1e-9 }))],
  [Uint32Array, fc.nat(2 ** 32 - 1)],
])('argsort matches a stable comparison sort for %o', (Type, value) => {
  fc.assert(
    fc.property(fc.array(value, { size: 'medium' }), (list) => {
      const values = Type.from([...list, ...list]);
      expect(argsort(values)).toEqual(slowArgsort(values));
    }),
  );
});

test.each([1, 2, 5])('argsort of many blocks on %i threads', (threads) => {
  setThreads(threads);
  const random = randomStream(1);
  const values = new Float64Array(200_000).map(() => Math.round(random() * 3) + random() * 1e-6);
  const expected = slowArgsort(values);
  expect(argsort(values).every((position, rank) => position === expected[rank])).toBe(true);
});

test('bindings refuse wrong types and lengths', () => {
  const { argsortFloat32 } = kernels();
  expect(() => argsortFloat32(new Float32Array(3), new Uint32Array(2))).toThrow('a place for each value');
  expect(() => argsortFloat32(new Float64Array(3), new Uint32Array(3))).toThrow('another type');
  expect(() => argsortFloat32()).toThrow('a typed array');
  expect(() => setThreads(0)).toThrow('1 to 1024 threads');
});
