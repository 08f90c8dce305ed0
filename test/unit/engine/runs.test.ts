import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CancelledError } from '../../../src-main/contract/errors.ts';
import { Engine } from '../../../src-main/engine/engine.ts';
import { Session } from '../../../src-main/engine/session.ts';
import { readModel } from '../../../src-main/formats/model-file.ts';
import { storedModel } from '../../../src-main/jobs/runs/model-folder.ts';
import { childrenOf, engineWith, firstPoint } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { isWindows } from '../../support/system.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const file = writeEvents(join(folder, 'events.csv'), 3000, twoGaussians);
const QUICK = { settings: { bdt: { trees: 20, patience: 0 } } };
const ENDLESS = { settings: { bdt: { trees: 10_000, depth: 12, rate: 0.001, patience: 0 } } };

async function engineSetTo(edit) {
  const engine = await engineWith(file);
  await engine.api.edit({ edit });
  return engine;
}
const staleness = (engine) => engine.state.runs.map(({ stale }) => stale);

describe('a run', () => {
  test('is stored under its request, and is stale only while the request would differ', async () => {
    const engine = await engineSetTo(QUICK);
    const { id } = await engine.runs.complete('train', {});
    await engine.api.edit({
      edit: { captions: [{ column: 'a', title: 'A', unit: 'GeV' }], evaluation: { systematic: 0.1 } },
    });
    expect(await engine.api.startRun({ kind: 'train', options: {} })).toMatchObject({
      id,
      state: 'done',
      stale: false,
    });

    for (const edit of [
      { chosen: ['a'] },
      { seed: 2 },
      { cuts: [{ expression: 'a > 0', enabled: true }] },
      ENDLESS,
    ]) {
      await engine.api.edit({ edit });
      expect(staleness(engine)).toEqual([true]);
      await engine.api.undo({});
      expect(staleness(engine)).toEqual([false]);
    }
  });

  test('stays fresh when unlabelled data are added', async () => {
    const engine = await engineSetTo(QUICK);
    await engine.runs.complete('train', {});
    const data = writeEvents(join(folder, 'data.csv'), 100, ({ normal }) => ({
      a: normal(),
      b: normal(),
      noise: normal(),
    }));
    await engine.api.openFiles({ paths: [data], role: 'data' });
    expect(staleness(engine)).toEqual([false]);
  });

  test('sends every live point once, in batches', async () => {
    const engine = await engineSetTo({ settings: { bdt: { trees: 500, depth: 1, patience: 0 } } });
    const batches = [];
    engine.listen(({ type, points }) => type === 'points' && batches.push(points));
    const { result } = await engine.runs.complete('train', {});
    expect(batches.flat()).toEqual(result.curve);
    expect(batches.length).toBeLessThan(250);
  });

  test('that studies a stale model still uses the events that the model had', async () => {
    const engine = await engineSetTo(QUICK);
    const { id: model } = await engine.runs.complete('train', {});
    const options = { model, cut: 0.5, column: 'noise' };
    const before = await engine.runs.complete('efficiencyCurve', options);
    await engine.api.edit({ edit: { seed: 9, chosen: ['b'] } });
    expect((await engine.runs.complete('efficiencyCurve', options)).id).toBe(before.id);
  });

  test('can be cancelled, running or queued, and the next one works', async () => {
    const engine = await engineSetTo(ENDLESS);
    const [running, queued] = [engine.runs.start('train', {}), engine.runs.start('crossValidate', {})];
    await firstPoint(engine, running.id);
    expect(engine.queue.statuses.map((job) => job.queued)).toEqual([false, true]);
    for (const { id, result } of [queued, running]) {
      await engine.api.cancelJob({ id });
      await expect(result).rejects.toThrow(CancelledError);
    }
    await engine.api.edit({ edit: QUICK });
    expect((await engine.runs.complete('train', {})).result.test.auc).toBeGreaterThan(0.8);
  });

  test('whose child is killed fails with a message, and loses nothing else', async () => {
    const engine = await engineSetTo(QUICK);
    const earlier = await engine.runs.complete('train', {});
    await engine.api.edit({ edit: ENDLESS });
    const { id, result } = engine.runs.start('train', {});
    await firstPoint(engine, id);
    for (const pid of childrenOf(process.pid)) process.kill(pid, 'SIGKILL');
    await expect(result).rejects.toThrow(`stopped unexpectedly (${isWindows ? 'exit code 1' : 'SIGKILL'})`);

    await engine.api.saveModel({ id: earlier.id, path: join(folder, 'earlier.json') });
    expect(JSON.parse(readFileSync(join(folder, 'earlier.json'), 'utf8')).recipe.features).toEqual([
      'a',
      'b',
      'noise',
    ]);
    await engine.api.edit({ edit: { ...QUICK, chosen: ['a'] } });
    expect((await engine.runs.complete('train', {})).result.features).toEqual(['a']);
  });
});

describe('the analysis', () => {
  test('is unchanged by an edit that cannot work', async () => {
    const engine = await engineWith(file);
    const before = engine.state.analysis;
    await expect(engine.api.edit({ edit: { weight: 'noize' } })).rejects.toThrow(/noize.*noise/s);
    await expect(engine.api.edit({ edit: { seed: -1 } })).rejects.toThrow(/^seed/);
    await expect(engine.api.openFiles({ paths: [join(folder, 'absent.root')] })).rejects.toThrow(
      /absent\.root/,
    );
    expect(engine.state.analysis).toBe(before);
  });

  test('takes rapid edits in order, each one undoable', async () => {
    const engine = await engineWith(file);
    await Promise.all([2, 3, 4].map((seed) => engine.api.edit({ edit: { seed } })));
    const seeds = [];
    for (const step of ['undo', 'undo', 'redo']) seeds.push((await engine.api[step]({})).analysis.seed);
    expect(seeds).toEqual([3, 2, 3]);
  });
});

test('a saved model is the stored one with the chosen cut, whatever its names', async () => {
  const engine = await engineSetTo(QUICK);
  const [sample] = engine.state.analysis.samples;
  const samples = [{ ...sample, name: ',"cut":0.5,"training":{' }];
  await engine.api.edit({
    edit: { samples, evaluation: { workingPoint: { kind: 'score', score: 0.8125 } } },
  });
  const { id } = await engine.runs.complete('train', {});
  const path = join(folder, 'with-cut.json');
  await engine.api.saveModel({ id, path });
  expect(await readModel(path)).toEqual({
    ...storedModel(engine.runs.record(id).folder),
    cut: 0.8125,
    cutFor: samples[0].name,
  });
});

test('the last 500 edits can be undone', async () => {
  const session = new Session(
    async () => undefined,
    () => undefined,
  );
  for (let seed = 2; seed <= 600; seed++) await session.change((analysis) => ({ ...analysis, seed }));
  expect([session.analysis.seed, session.canRedo]).toEqual([600, false]);
  while (session.canUndo) await session.step(-1);
  expect(session.analysis.seed).toBe(100);
});

test('a model is never saved over its own events', async () => {
  const engine = await engineSetTo(QUICK);
  const { id } = await engine.runs.complete('train', {});
  const before = readFileSync(file, 'utf8');
  await expect(engine.api.saveModel({ id, path: file })).rejects.toThrow(/events\.csv/);
  expect(readFileSync(file, 'utf8')).toBe(before);
});

test('closing in the middle of a job leaves no process and no file', async () => {
  const engine = new Engine();
  await engine.api.openFiles({ paths: [file] });
  await engine.api.edit({ edit: ENDLESS });
  await firstPoint(engine, engine.runs.start('train', {}).id);
  expect(childrenOf(process.pid)).not.toEqual([]);
  await engine.close();
  expect(childrenOf(process.pid)).toEqual([]);
  expect(existsSync(engine.folder)).toBe(false);
});
