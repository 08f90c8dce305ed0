import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { readBatches, streamOf } from '../../../../src-main/io/root/table.ts';
import { borrow } from '../../../../src-main/numerics/spare-memory.ts';
import { shareOut } from '../../../../src-main/store/shared-batches.ts';

const ENTRIES = 240_000;

/** Its values are the entries' numbers. Baskets of one size end with the batches, and those of another do not. */
function counting(basket, memory) {
  const segments = range(0, ENTRIES, basket).map((first) => ({
    entries: basket,
    async load() {
      const values = new Float32Array(borrow(4 * basket).buffer, 0, basket);
      for (let at = 0; at < basket; at++) values[at] = first + at;
      memory.push(values.buffer);
      return { values };
    },
  }));
  // So large a column is read in many batches.
  return { open: async () => streamOf('float32', 2 ** 26, segments) };
}

function isCounting(batches, place) {
  const values = batches.flatMap(({ columns }) => [...columns[place].values]);
  return values.length === ENTRIES && values.every((value, entry) => value === entry);
}

test('memory serves again only once the slowest user of a feature is done, and never while it is kept', async () => {
  const memory = [];
  const columns = [20_000, 20_000, 30_000, 10_000].map((basket) => counting(basket, memory));
  const [keeper, quick, slow] = shareOut(readBatches(ENTRIES, columns), [
    { features: [], others: [0] },
    { features: [0, 1, 2, 3], others: [] },
    { features: [1, 2, 3], others: [] },
  ]).map((stream) => stream[Symbol.asyncIterator]());
  async function use(stream, seen) {
    const { value } = await stream.next();
    if (!value) return false;
    seen.push({ columns: value.columns.map(({ values }) => ({ values: values.slice() })) });
    value.release();
    return true;
  }
  const [kept, early, late] = [[], [], []];
  for (let ahead = 0; ahead < 3; ahead++) await use(quick, early);
  while (await use(slow, late)) await use(quick, early);
  for await (const batch of keeper) kept.push(batch);

  expect(kept.length).toBeGreaterThan(8);
  expect(isCounting(kept, 0)).toBe(true);
  for (const seen of [early, late]) expect(seen[0].columns.every((_, at) => isCounting(seen, at))).toBe(true);
  expect(new Set(memory).size).toBeLessThan(memory.length);
});
