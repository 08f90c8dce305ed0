import { expect, test } from 'vitest';
import { eventsBench } from '../../../support/events.ts';

const { csv, edit, frame, load } = eventsBench();

test('a computed column loses the same sentinels as the stored one, in files of different types', async () => {
  // As float32, the sentinel is 1e8, which is a real value only among integers.
  const integers = csv(4, (row) => ({ x: [99999999, 1e8, 1, 2][row] }));
  const reals = csv(3, (row) => ({ x: [99999999, 1e8, 0.5][row] }));
  await load('--signal', integers, '--background', reals, '--no-guesses');
  await edit({
    sentinels: [{ value: 99999999, columns: ['x'] }],
    formulas: [{ name: 'copy', expression: 'x' }],
  });
  const { columns } = await frame('all', ['x', 'copy']);
  for (const column of columns) expect([...column.values()]).toEqual([NaN, 1e8, 1, 2, NaN, NaN, 0.5]);
});
