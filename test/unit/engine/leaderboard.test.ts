import { join } from 'node:path';
import { expect, test } from 'vitest';
import { leaderboardOf } from '../../../src-main/engine/models.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const file = writeEvents(join(scratchFolder(), 'events.csv'), 2000, twoGaussians);

test('the best learner comes first, and one that is refused does not cost the others', async () => {
  const engine = await engineWith(file);
  await engine.api.edit({ edit: { settings: { tree: { depth: 1 }, bdt: { trees: -1 } } } });
  const board = async (...learners) => leaderboardOf(engine, await engine.api.trainAll({ learners }));
  const { ranked, failures } = await board('tree', 'bdt', 'fisher');
  expect(ranked.map(({ learner }) => learner)).toEqual(['fisher', 'tree']);
  expect(failures).toEqual([{ learner: 'bdt', message: expect.stringContaining('trees must be') }]);
  await expect(board('bdt')).rejects.toThrow('trees must be');
});

test('the overview sums each class over both sides of the split', async () => {
  const engine = await engineWith(file);
  const { classes, test: held } = await engine.api.overview({});
  expect(classes.signal.rows + classes.background.rows).toBe(2000);
  expect(classes.signal).toMatchObject({ weight: classes.signal.rows, testRows: held.signal.rows });
});
