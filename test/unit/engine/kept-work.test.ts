import { cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { CancelledError } from '../../../src-main/contract/errors.ts';
import { Engine } from '../../../src-main/engine/engine.ts';
import { createHandler } from '../../../src-main/engine/http.ts';
import { copyAutosave } from '../../../src-main/engine/saving/autosave.ts';
import { cliJson } from '../../support/cli.ts';
import { engineWith, firstPoint } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
process.env.SEPARATRIX_CACHE = join(folder, 'cache');
let count = 0;
const newPath = (extension) => join(folder, `file-${++count}.${extension}`);
const file = writeEvents(newPath('csv'), 400, twoGaussians);
const PATIENT = { timeout: 60_000, interval: 5 };

async function appWith(...paths) {
  const engine = await engineWith();
  await engine.launch(paths);
  return engine;
}

async function reopened(engine) {
  const path = newPath('separatrix');
  await engine.api.saveSession({ path, overwrite: false });
  const other = await engineWith();
  await other.api.openSession({ path });
  return other;
}

async function reportOf(engine, id) {
  const path = newPath('html');
  await engine.api.writeReport({ id, path });
  return JSON.parse(/id="report"[^>]*>([^<]*)</.exec(readFileSync(path, 'utf8'))[1]);
}

describe('a search', () => {
  const over = { trees: { values: [5, 10] }, depth: { values: [1, 2] } };

  test('is autosaved as it goes, and comes back with every trial that it had stored', async () => {
    const engine = await appWith(file);
    const search = engine.runs.start('tune', { trials: 1000 });
    const autosave = join(engine.folder, 'autosave.json');
    const saved = () =>
      (existsSync(autosave) && JSON.parse(readFileSync(autosave, 'utf8')).runs[0]?.points.length) || 0;
    const first = await vi.waitUntil(saved, PATIENT);
    await vi.waitUntil(() => saved() > first && search.points.length > saved(), PATIENT);
    const [index, finished] = [readFileSync(autosave), search.points.length];
    await engine.api.cancelJob(search);
    await search.result.catch(() => undefined);

    const [killed, recovered] = [newPath('workspace'), newPath('workspace')];
    cpSync(join(engine.folder, 'runs'), join(killed, 'runs'), { recursive: true });
    writeFileSync(join(killed, 'autosave.json'), index);
    const { runs } = await copyAutosave(killed, recovered);
    expect(runs[0].points.slice(0, finished)).toEqual(search.points.slice(0, finished));
  });

  test('keeps its trials when its resumption is cancelled at once', async () => {
    const engine = await engineWith(file);
    const search = engine.runs.start('tune', { trials: 1000 });
    await firstPoint(engine, search.id);
    await engine.api.cancelJob(search);
    await expect(search.result).rejects.toThrow(CancelledError);
    const resumed = engine.runs.start('tune', { trials: 1000 });
    await engine.api.cancelJob(resumed);
    await expect(resumed.result).rejects.toThrow(CancelledError);
    expect(engine.runs.record(search.id).points).toEqual(search.points);
  });

  test('stays fresh when its best is adopted, which changes only what was searched', async () => {
    const engine = await engineWith(file);
    const { id, result } = await engine.runs.complete('tune', { search: 'grid', over });
    await engine.api.adoptTuning({ id });
    expect(engine.state.runs.find((run) => run.id === id).stale).toBe(false);

    await engine.api.edit({ edit: { settings: { bdt: { depth: 9, subsample: 0.7 } } } });
    expect(engine.state.runs.find((run) => run.id === id).stale).toBe(true);
    await engine.api.adoptTuning({ id });
    expect(engine.state.analysis.settings.bdt).toEqual({ ...result.best.settings, subsample: 0.7 });
  });
});

describe('Auto', () => {
  const runningJob = (engine) =>
    vi.waitUntil(() => engine.state.runs.find(({ state }) => state === 'running'), {
      ...PATIENT,
      interval: 1,
    });

  test('leaves an unticked feature out, and its account is saved, reported, marked stale and cleared', async () => {
    const engine = await engineWith(file);
    await engine.api.edit({ edit: { chosen: ['b', 'noise'] } });
    const { id } = await engine.api.auto({ seconds: 3600, trials: 2, construct: false });
    expect(engine.runs.records.flatMap(({ request }) => request.columns)).not.toContain('a');
    const { auto } = engine.state;
    expect(auto).toMatchObject({ model: id, failure: null, stale: false });
    expect(auto.steps[0].outcome).toContain('2 ticked features');

    const other = await reopened(engine);
    expect(other.state.auto).toEqual(auto);
    expect((await reportOf(other, id)).state.auto.steps).toEqual(auto.steps);
    await other.api.edit({ edit: { chosen: null } });
    expect(other.state.auto.stale).toBe(true);
    await other.api.undo({});
    expect(other.state.auto.stale).toBe(false);
    await other.api.newSession({});
    expect(other.state.auto.steps).toEqual([]);
  });

  test('says that it was cancelled', async () => {
    const engine = await engineWith(file);
    engine.listen(({ state }) => {
      if (state?.auto.running && state.auto.steps[1]) void engine.queue.cancelAll();
    });
    await expect(engine.api.auto({ seconds: 3600 })).rejects.toThrow(CancelledError);
    const { steps, ...account } = (await reopened(engine)).state.auto;
    expect(steps.at(-1).done).toBe(false);
    expect(account).toMatchObject({
      failure: { cause: 'cancelled' },
      model: null,
    });
  });

  test('stops if the analysis is changed under it, and leaves that change alone', async () => {
    const engine = await engineWith(file);
    const refused = expect(engine.api.auto({ seconds: 3600 })).rejects.toThrow(/changed while it ran/);
    await runningJob(engine);
    await engine.api.edit({ edit: { chosen: ['noise'] } });
    await refused;
    expect(engine.state.analysis.chosen).toEqual(['noise']);
  });

  test('leaves nothing in a session that replaces its own', async () => {
    const engine = await engineWith(file);
    const cancelled = expect(engine.api.auto({ seconds: 3600 })).rejects.toThrow(CancelledError);
    await runningJob(engine);
    await engine.api.newSession({});
    await cancelled;
    expect(engine.state).toMatchObject({ runs: [], auto: { running: false, steps: [], failure: null } });
  });
});

test('a dropped file outlasts the app, and is stored once however often it is dropped', async () => {
  const drop = async (engine) => {
    const upload = { method: 'PUT', body: readFileSync(file) };
    return (await (await createHandler(engine).request('/api/upload?name=mine.csv', upload)).json()).path;
  };
  const first = new Engine();
  const [dropped, path] = [await drop(first), newPath('separatrix')];
  await first.api.openFiles({ paths: [dropped] });
  const command = await first.api.commandLine({ kind: 'train', options: {} });
  await first.api.saveSession({ path, overwrite: false });
  await first.close();

  expect(command).toContain(dropped);
  expect(readFileSync(dropped)).toEqual(readFileSync(file));
  const second = await engineWith();
  await second.api.openSession({ path });
  expect(await drop(second)).toBe(dropped);
  expect(await second.api.sourceChanges({})).toEqual([]);
});

describe('a Parquet file', () => {
  const parquet = newPath('parquet');
  const copyOfIt = () => {
    if (!existsSync(parquet)) cliJson('convert', file, '--out', parquet);
    const path = newPath('parquet');
    cpSync(parquet, path);
    return path;
  };

  test.each([
    ['moves', (path) => renameSync(path, newPath('parquet'))],
    ['is rewritten with the same bytes', (path) => writeFileSync(path, readFileSync(path))],
    ['is overwritten', (path) => writeFileSync(path, 'something else')],
  ])('that %s under the app leaves the session working and savable', async (_, disturb) => {
    const path = copyOfIt();
    const engine = await appWith(path);
    const { result } = await engine.runs.complete('train', {});
    disturb(path);
    expect(await engine.api.sourceChanges({})).toEqual([{ path, change: expect.any(String) }]);
    const other = await reopened(engine);
    for (const each of [engine, other]) {
      await each.api.edit({ edit: { cuts: [{ expression: 'noise > -100', enabled: true }] } });
      expect((await each.runs.complete('train', {})).result.test.auc).toBe(result.test.auc);
    }
  });

  test('is not copied by a command, which does not then claim to hold its events', async () => {
    const path = copyOfIt();
    const engine = await engineWith(path);
    await engine.runs.complete('train', {});
    expect(
      readdirSync(engine.folder, { recursive: true }).filter((name) => name.endsWith('copy.parquet')),
    ).toEqual([]);
    renameSync(path, newPath('parquet'));
    expect(await engine.api.sourceChanges({})).toEqual([{ path, change: 'missing', isNeeded: true }]);
  });
});

test('a session of version 1 opens at the step where it was left', async () => {
  const engine = await engineWith();
  await engine.api.openSession({
    path: resolve(import.meta.dirname, '../../fixtures/version-1/session.separatrix'),
  });
  expect(engine.state.session.views.navigation).toEqual({ step: 'evaluate' });
  expect(engine.state.auto.steps).toEqual([]);
});

test('what a window remembers of one session does not reach the next', async () => {
  const engine = await engineWith(file);
  const { id: session } = engine.state.session;
  await engine.api.newSession({});
  await engine.api.rememberViews({ session, views: { data: { search: 'mass' } } });
  expect(engine.state.session.views).toEqual({});
});
