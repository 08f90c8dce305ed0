import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { CancelledError } from '../../../src-main/contract/errors.ts';
import { cliJson, startCli } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { hasRealData, realFile } from '../../support/real-data.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const file = writeEvents(join(folder, 'events.csv'), 1000, twoGaussians);
// Far more than these few events need, so that no step is cut short on a slow machine.
const SECONDS = 3600;

const FEW = { seconds: SECONDS, trials: 6, construct: false };

/** A new engine has none of the search's fits. */
async function trainedAfresh(engine, { options }) {
  const again = await engineWith(file);
  await again.api.edit({ edit: engine.state.analysis });
  return (await again.runs.complete('train', options)).result;
}

test('Auto gives a design that trains to the same model without the search', async () => {
  const engine = await engineWith(file);
  const run = await engine.api.auto({ ...FEW, construct: true });
  expect(engine.state.analysis.chosen.toSorted()).toEqual(['a', 'b']);
  expect(engine.state.auto).toMatchObject({
    running: false,
    steps: Array(4).fill({ outcome: expect.stringMatching(/\.$/), done: true }),
  });
  const { test: measured, design, outOfFoldCuts } = await engine.api.runResult(run);
  expect(design.kind).toBe('blend');
  expect(await trainedAfresh(engine, run)).toMatchObject({ test: measured, outOfFoldCuts });
  expect(measured.auc).toBeGreaterThan(0.84 - 3 * measured.aucError);
});

test('stopped in its search, it keeps the best ensemble so far', async () => {
  const engine = await engineWith(file);
  engine.listen(({ points }) => points?.some(({ standing }) => standing) && engine.api.stopAuto({}));
  const run = await engine.api.auto({ seconds: SECONDS, construct: false });
  expect(engine.state.auto.steps[1].outcome).toMatch(/^Stopped after/);
  const { test: measured, design } = await engine.api.runResult(run);
  expect(design.kind).toBe('blend');
  expect((await trainedAfresh(engine, run)).test).toEqual(measured);
});

test('stopped before any model, it gives a BDT', async () => {
  const engine = await engineWith(file);
  engine.listen(({ state }) => state?.auto.running && engine.api.stopAuto({}));
  const run = await engine.api.auto({ seconds: SECONDS, construct: true });
  expect(await engine.api.runResult(run)).toMatchObject({ learner: 'bdt' });
  expect(engine.state.auto).toMatchObject({ model: run.id, failure: null, singleBdt: null });
});

test('the test events decide nothing, and the single BDT is saved beside the ensemble', () => {
  const bdt = join(folder, 'bdt.json');
  const [first, second] = [twoGaussians, (...given) => ({ ...twoGaussians(...given), a: 0 })].map(
    (draw, index) => {
      const tested = writeEvents(join(folder, `tested-${index}.csv`), 300, draw, 2);
      return cliJson(
        'auto',
        file,
        '--test',
        tested,
        '--no-construct',
        '--seconds',
        SECONDS,
        '--trials',
        4,
        '--out-bdt',
        bdt,
      );
    },
  );
  expect(second.test.auc).toBeLessThan(first.test.auc);
  expect([second.design, second.singleBdt.settings]).toEqual([first.design, first.singleBdt.settings]);
  const { classifier } = JSON.parse(readFileSync(bdt, 'utf8'));
  expect(classifier.predictor.trees).toHaveLength(second.singleBdt.settings.trees);
});

test('Ctrl+C has the command finish with its best so far', async () => {
  const cache = join(folder, 'interrupted');
  const command = startCli(['auto', file, '--no-construct', '--seconds', SECONDS, '--json'], {
    SEPARATRIX_CACHE: cache,
  });
  const [output, exit] = [json(command.stdout), once(command, 'exit')];
  // The second member's fits are kept after the first's standing has been told.
  const hasTwo = () => readdirSync(cache, { recursive: true }).some((name) => /fits.[1-9]\d*-0$/.test(name));
  await vi.waitUntil(() => existsSync(cache) && hasTwo(), { timeout: 60_000 });
  command.kill('SIGINT');
  const { learner, steps } = await output;
  expect([learner, steps[1].outcome, (await exit)[0]]).toEqual([
    'blend',
    expect.stringMatching(/^Stopped/),
    0,
  ]);
});

test('its model can be combined, retrained and reported, and the report refits nothing', async () => {
  const engine = await engineWith(file);
  const { id } = await engine.api.auto({ ...FEW, trials: 2 });
  await engine.api.writeReport({ id, path: join(folder, 'report.html') });
  expect(engine.state.runs.map(({ kind }) => kind)).not.toContain('crossValidate');
  const { id: fisher } = await engine.runs.complete('train', { learner: 'fisher' });
  const { result: average } = await engine.runs.complete('combine', {
    models: [id, fisher],
    method: 'average',
  });
  expect(average.test.auc).toBeGreaterThan(0.84 - 3 * average.test.aucError);
  const { result: retrained } = await engine.runs.complete('retrain', { model: id });
  expect(retrained).toMatchObject({ learner: 'blend', retrained: { events: 1000 } });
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
