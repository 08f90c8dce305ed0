import { expect, test } from 'vitest';
import { borrow, giveBack } from '../../../src-main/numerics/spare-memory.ts';

test('memory is lent again only once it is given back, and then to one borrower', () => {
  const first = borrow(100_000);
  expect(borrow(100_000).buffer === first.buffer).toBe(false);
  giveBack(first.subarray(8));
  giveBack(first);
  const [second, third] = [borrow(99_000), borrow(99_000)];
  expect([second.buffer === first.buffer, third.buffer === first.buffer]).toEqual([true, false]);
  expect([second.byteOffset, second.length]).toEqual([0, 99_000]);
});

test('memory that was not borrowed is never lent', () => {
  const own = new Uint8Array(2 ** 16);
  giveBack(own);
  expect(borrow(own.length).buffer === own.buffer).toBe(false);
});
