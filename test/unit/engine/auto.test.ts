import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CancelledError } from '../../../src-main/contract/errors.ts';
import { cliJson } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { hasRealData, realFile } from '../../support/real-data.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const file = writeEvents(join(folder, 'events.csv'), 1000, twoGaussians);
// Far more than these few events need, so that no step is cut short on a slow machine.
const SECONDS = 3600;

test('Auto leaves its choices in the analysis, so that training again gives its model', async () => {
  const engine = await engineWith(file);
  const run = await engine.api.auto({ seconds: SECONDS });
  expect(engine.state.analysis.chosen.toSorted()).toEqual(['a', 'b']);
  expect(engine.state.auto).toMatchObject({
    running: false,
    steps: Array(4).fill({ outcome: expect.stringMatching(/\.$/), done: true }),
  });
  const again = await engineWith(file);
  await again.api.edit({ edit: engine.state.analysis });
  const { test: measured } = await engine.api.runResult(run);
  expect((await again.runs.complete('train', {})).result.test).toEqual(measured);
  expect(measured.auc).toBeGreaterThan(0.84 - 3 * measured.aucError);
});

test('cancelling any of its jobs stops it', async () => {
  const engine = await engineWith(file);
  const attempt = engine.api.auto({ seconds: SECONDS });
  const { id } = await vi.waitUntil(() => engine.state.runs.find(({ state }) => state === 'running'), {
    interval: 1,
    timeout: 30_000,
  });
  await engine.api.cancelJob({ id });
  await expect(attempt).rejects.toThrow(CancelledError);
  expect(engine.state.auto.running).toBe(false);
});

test.skipIf(!hasRealData)('200 events are too few to show that most of their features are useless', () => {
  const exam = (name) => realFile(`course/${name}.txt`);
  const label = ['--label', 'c11', '--signal-value', 4];
  const model = join(folder, 'exam.json');
  cliJson(
    'auto',
    exam('breast-cancer-wisconsin_train-test'),
    ...label,
    '--test-fraction',
    0,
    '--seconds',
    SECONDS,
    '--out',
    model,
  );
  expect(
    cliJson('evaluate', model, exam('benign_true'), exam('malignant_true'), ...label).accuracy,
  ).toBeGreaterThan(0.961);
});
