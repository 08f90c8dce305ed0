import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CancelledError } from '../../src-main/contract/errors.ts';
import { learners } from '../../src-main/learners/index.ts';
import { engineWith } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { twoGaussians, writeEvents } from '../support/toy-events.ts';

const file = writeEvents(join(scratchFolder(), 'events.csv'), 60_000, twoGaussians);

test('every learner can be cancelled while it trains, and the engine goes on', async () => {
  const engine = await engineWith(file);
  for (const { name } of learners) {
    // A hundred members keep even the quickest learner busy.
    await engine.api.edit({ edit: { settings: { [name]: { ensemble: 'cv', members: 100 } } } });
    const { id, result } = engine.runs.start('train', { learner: name });
    await new Promise((resolve, reject) => {
      engine.listen(
        ({ jobs }) => jobs?.some((job) => job.id === id && job.message.startsWith('Member')) && resolve(),
      );
      result.then(() => reject(new Error(`${name} reported no progress.`)), reject);
    });
    await engine.api.cancelJob({ id });
    await expect(result, name).rejects.toThrow(CancelledError);
  }
  expect((await engine.runs.complete('train', { learner: 'fisher' })).result.test.auc).toBeGreaterThan(0.83);
});
