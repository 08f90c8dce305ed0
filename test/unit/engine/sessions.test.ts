import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test, vi } from 'vitest';
import { Engine } from '../../../src-main/engine/engine.ts';
import { createHandler } from '../../../src-main/engine/http.ts';
import { fitsFolder } from '../../../src-main/jobs/runs/kept-fits.ts';
import { ask } from '../../support/browser.ts';
import { cli, cliJson, startCli } from '../../support/cli.ts';
import { childrenOf, engineWith } from '../../support/engine.ts';
import { hasRealData, realFile } from '../../support/real-data.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
process.env.SEPARATRIX_CACHE = join(folder, 'cache');
let count = 0;
const newPath = (extension) => join(folder, `file-${++count}.${extension}`);
const EDIT = {
  cuts: [{ expression: 'noise > -1', enabled: true }],
  settings: { bdt: { trees: 20, patience: 0 } },
};

async function savedSession(events = writeEvents(newPath('csv'), 2000, twoGaussians)) {
  const engine = await engineWith(events);
  await engine.api.edit({ edit: EDIT });
  const model = await engine.runs.complete('train', {});
  const path = newPath('separatrix');
  await engine.api.rememberViews({ session: engine.state.session.id, views: { step: 'evaluate' } });
  await engine.api.saveSession({ path, overwrite: false });
  return { engine, events, model, path };
}

async function opened(path) {
  const engine = await engineWith();
  await engine.api.openSession({ path });
  return engine;
}

function tampered(path, change) {
  const members = unzipSync(readFileSync(path));
  const index = JSON.parse(strFromU8(members['session.json']));
  change(index, members);
  const copy = newPath('separatrix');
  writeFileSync(copy, zipSync({ ...members, 'session.json': strToU8(JSON.stringify(index)) }));
  return copy;
}

describe('a saved session', () => {
  test('that is dropped on a browser opens with no file to save over', async () => {
    const { engine, model, path } = await savedSession();
    const upload = { method: 'PUT', body: readFileSync(path) };
    const copy = await (await createHandler(engine).request('/api/upload?name=a.separatrix', upload)).json();
    await engine.api.openSession(copy);
    expect(engine.state.session.path).toBeNull();
    expect(await engine.api.runResult(model)).toEqual(model.result);
    expect((await engine.api.earlierSessions({})).recent).not.toContain(copy.path);
  });

  test('is finished before a new session starts, which does not inherit its file', async () => {
    const { engine, model, path } = await savedSession();
    const save = () => engine.api.saveSession({ path, overwrite: false });
    expect(await Promise.all([save(), save(), engine.api.newSession({})])).toEqual([
      'saved',
      'saved',
      undefined,
    ]);
    expect(engine.state.session.path).toBeNull();
    expect(await (await opened(path)).api.runResult(model)).toEqual(model.result);
  });

  test('frees the disk of the one that it replaces', async () => {
    const { engine, path } = await savedSession();
    for (let times = 0; times < 3; times++) await engine.api.openSession({ path });
    const parts = () =>
      readdirSync(engine.folder, { recursive: true }).filter((name) => name.endsWith('.parquet'));
    await vi.waitFor(() => expect(parts()).toHaveLength(1));
    expect((await engine.runs.complete('crossValidate', {})).result.auc.mean).toBeGreaterThan(0.75);
  });

  test.each(['csv', 'parquet'])(
    'opens whole without its %s file, and its cuts can still change',
    async (format) => {
      const text = writeEvents(newPath('csv'), 2000, twoGaussians);
      const events = format === 'csv' ? text : newPath(format);
      if (events !== text) cliJson('convert', text, '--out', events);
      const { engine, model, path } = await savedSession(events);
      await engine.api.edit({ edit: { cuts: [] } });
      const uncut = await engine.runs.complete('train', {});
      rmSync(events);

      const elsewhere = await opened(path);
      expect(elsewhere.state).toMatchObject({
        analysis: EDIT,
        runs: [{ id: model.id, state: 'done', stale: false }],
        session: { path, unsaved: false },
      });
      expect(await elsewhere.api.runResult(model)).toEqual(model.result);
      expect(elsewhere.state.session.views).toEqual({ step: 'evaluate' });
      expect(await elsewhere.api.sourceChanges({})).toEqual([{ path: events, change: 'missing' }]);
      await elsewhere.runs.complete('efficiencyCurve', { model: model.id, cut: 0.5, column: 'a' });
      await elsewhere.api.edit({ edit: { cuts: [] } });
      expect((await elsewhere.runs.complete('train', {})).result.test).toEqual(uncut.result.test);
      expect(elsewhere.state.session.unsaved).toBe(true);
    },
  );

  test('notices a changed file, and reloading it makes results stale', async () => {
    const { events, model, path } = await savedSession();
    writeEvents(events, 1500, twoGaussians, 5);
    const engine = await opened(path);
    expect(await engine.api.sourceChanges({})).toEqual([{ path: events, change: 'changed' }]);
    await engine.api.reloadSources({ moved: [] });
    expect([await engine.api.sourceChanges({}), engine.state.runs[0].stale]).toEqual([[], true]);
    expect(() => engine.runs.start('efficiencyCurve', { model: model.id, cut: 0.5, column: 'a' })).toThrow(
      /read afresh/,
    );
  });

  test('keeps its own events when the changed file no longer suits it', async () => {
    const { events, path } = await savedSession();
    writeEvents(events, 100, ({ normal }) => ({ other: normal() }));
    const engine = await opened(path);
    await expect(engine.api.reloadSources({ moved: [] })).rejects.toThrow(/no column/);
    expect(engine.state.runs[0].stale).toBe(false);
  });

  test.skipIf(!hasRealData)('needs the original only for branches that were never read', async () => {
    const events = newPath('root');
    copyFileSync(realFile('root-formats/nanoAOD_2015_CMS_Open_Data_ttbar.root'), events);
    const engine = await engineWith(`${events}:Events`);
    const read = await engine.api.columnStatistics({ columns: ['Jet_pt'] });
    const path = newPath('separatrix');
    await engine.api.saveSession({ path, overwrite: false });
    const reopened = await opened(path);
    expect(await reopened.api.columnStatistics({ columns: ['Muon_pt'] })).toHaveLength(1);
    rmSync(events);
    expect(await reopened.api.columnStatistics({ columns: ['Jet_pt'] })).toEqual(read);
    await expect(reopened.api.columnStatistics({ columns: ['Tau_pt'] })).rejects.toThrow(/Tau_pt.*original/);
  });

  test('is not silently overwritten by a second window', async () => {
    const { engine: first, path } = await savedSession();
    const second = await opened(path);
    await first.api.edit({ edit: { seed: 2 } });
    await second.api.edit({ edit: { seed: 3 } });
    expect(await first.api.saveSession({ path, overwrite: false })).toBe('saved');
    expect(await second.api.saveSession({ path, overwrite: false })).toBe('conflict');
    expect((await opened(path)).state.analysis.seed).toBe(2);
    expect(await second.api.saveSession({ path, overwrite: true })).toBe('saved');
    expect((await second.api.earlierSessions({})).recent[0]).toBe(path);
  });
});

test('a newer, damaged, foreign or prying file is refused, and changes nothing', async () => {
  const { engine, path } = await savedSession();
  const bytes = readFileSync(path);
  const written = (content) => {
    const copy = newPath('separatrix');
    writeFileSync(copy, content);
    return copy;
  };
  const privateFile = writeEvents(newPath('csv'), 10, twoGaussians);
  const refusals = [
    [tampered(path, (index) => (index.version += 1)), /newer Separatrix/],
    [written(bytes.subarray(0, bytes.length / 2)), /damaged/],
    [written(bytes.map((byte, at) => (at === 30_000 ? byte ^ 1 : byte))), /damaged/],
    [written('a,b\n1,2\n'), /Separatrix session/],
    [written(zipSync({ 'other.txt': strToU8('hello') })), /not a Separatrix session/],
    [tampered(path, (index) => (index.tables[0].parts[0].path = privateFile)), /damaged/],
    [tampered(path, (index) => (index.analyses[0].samples[0].sources[0].path = privateFile)), /damaged/],
    [tampered(path, (index) => (index.runs[0].id = '../../outside')), /damaged/],
    [tampered(path, (index) => (index.tables[0].parts[0].columns[0].field = '0; DROP TABLE x')), /damaged/],
    [tampered(path, (_, members) => (members['../outside.json'] = strToU8('{}'))), /damaged/],
  ];
  const before = engine.state;
  for (const [file, message] of refusals) {
    const content = readFileSync(file);
    await expect(engine.api.openSession({ path: file })).rejects.toThrow(message);
    expect(readFileSync(file).equals(content)).toBe(true);
  }
  expect(engine.state).toEqual(before);
  expect((await engine.api.runResult(before.runs[0])).features).toEqual(['a', 'b', 'noise']);
});

describe('a save that goes wrong leaves a whole session', () => {
  const large = writeEvents(newPath('csv'), 200_000, twoGaussians);
  const saving = (path, seed) => ['inspect', large, '--seed', seed, '--save', path];

  test('when it is killed, at any point', async () => {
    const path = join(folder, 'killed', 'work.separatrix');
    mkdirSync(join(folder, 'killed'));
    cliJson(...saving(path, 1));
    const { size } = statSync(path);
    const engine = await engineWith();
    const partials = () =>
      readdirSync(join(folder, 'killed'))
        .filter((name) => name.endsWith('.partial'))
        .map((name) => join(folder, 'killed', name));
    let interrupted = 0;
    for (const share of [0, 0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 1]) {
      const command = startCli(saving(path, 2));
      const exit = once(command, 'exit');
      while (
        command.exitCode === null &&
        !partials().some((partial) => statSync(partial, { throwIfNoEntry: false })?.size >= share * size)
      )
        await setTimeout(0);
      command.kill('SIGKILL');
      for (const pid of childrenOf(command.pid)) spawnSync('kill', ['-9', String(pid)]);
      await exit;
      interrupted += partials().length;
      partials().forEach((partial) => rmSync(partial));
      await engine.api.openSession({ path });
      expect((await engine.api.columnStatistics({ columns: ['label'] }))[0]).toMatchObject({
        min: 0,
        max: 1,
      });
    }
    expect(interrupted).toBeGreaterThan(2);
  });

  const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', folder]).status === 0;
  test.skipIf(!canMount)('when the disk is full', async () => {
    const { path } = await savedSession();
    const [disk, survivor] = [join(folder, 'small-disk'), newPath('separatrix')];
    mkdirSync(disk);
    const entry = resolve(import.meta.dirname, '../../../dist/cli.js');
    const script = `disk=$1 first=$2 survivor=$3; shift 3
      mount -t tmpfs -o size=1m none "$disk"; cp "$first" "$disk/work.separatrix"
      "$@" 2>&1; echo "status $?"; ls -A "$disk"; cp "$disk/work.separatrix" "$survivor"`;
    const command = [process.execPath, entry, ...saving(join(disk, 'work.separatrix'), 2)].map(String);
    const output = execFileSync(
      'unshare',
      ['-rm', 'sh', '-c', script, 'sh', disk, path, survivor, ...command],
      { encoding: 'utf8' },
    );
    expect(output).toMatch(/work\.separatrix: the disk is full\.\nstatus 2\nwork\.separatrix\n$/);
    expect(readFileSync(survivor).equals(readFileSync(path))).toBe(true);
  });
});

describe('autosave', () => {
  test('offers the work back after the app is killed', async () => {
    const events = writeEvents(newPath('csv'), 2000, twoGaussians);
    const app = startCli(['--browser', '--no-open', events]);
    const url = new URL(String((await once(app.stdout, 'data'))[0]).trim());
    const [cookie] = (await ask(url.port, `/${url.search}`)).headers['set-cookie'][0].split(';');
    const call = async (name, input) =>
      JSON.parse((await ask(url.port, `/api/${name}`, { cookie }, JSON.stringify(input))).text);
    await call('edit', { edit: EDIT });
    const run = await call('startRun', { kind: 'train', options: {} });
    const result = await call('runResult', run);
    const autosaves = () =>
      readdirSync(process.env.SEPARATRIX_CACHE, { recursive: true }).filter((name) =>
        name.endsWith(`${sep}autosave.json`),
      );
    const hasRun = (name) =>
      JSON.parse(readFileSync(join(process.env.SEPARATRIX_CACHE, name), 'utf8')).runs.some(
        ({ failure }) => !failure,
      );
    await vi.waitUntil(() => autosaves().some(hasRun), { timeout: 30_000 });

    const engine = await engineWith();
    engine.saving.startAutosaving();
    expect((await engine.api.earlierSessions({})).unsaved).toEqual([]);
    app.kill('SIGKILL');
    await once(app, 'exit');
    rmSync(events);
    const [work] = (await engine.api.earlierSessions({})).unsaved;
    await engine.api.recoverUnsaved(work);
    expect(engine.state).toMatchObject({ analysis: EDIT, session: { unsaved: true } });
    expect(await engine.api.runResult(run)).toEqual(result);
    expect((await engine.runs.complete('crossValidate', {})).result.auc.mean).toBeGreaterThan(0.75);
    expect((await engine.api.earlierSessions({})).unsaved).toEqual([]);
  });

  test('keeps the five latest, however the app is started', async () => {
    const engine = await engineWith();
    const { pid: ended } = spawnSync(process.execPath, ['--version']);
    const autosaves = [1, 2, 3, 4, 5, 6, 7].map((day) => {
      const path = join(engine.folder, '..', `${ended}-day00${day}`, 'autosave.json');
      mkdirSync(dirname(path));
      writeFileSync(path, '{}');
      utimesSync(path, new Date(2100, 0, day), new Date(2100, 0, day));
      return path;
    });
    await engine.launch([writeEvents(newPath('csv'), 100, twoGaussians)]);
    expect(autosaves.map((path) => existsSync(path))).toEqual([false, false, true, true, true, true, true]);
  });

  test("is written while a run's folder holds the fits that Auto passes on", async () => {
    const engine = new Engine();
    await engine.launch([writeEvents(newPath('csv'), 100, twoGaussians)]);
    const run = await engine.api.startRun({ kind: 'train', options: { learner: 'fisher' } });
    await engine.api.runResult(run);
    mkdirSync(fitsFolder(engine.runs.record(run.id).folder));
    await engine.api.edit({ edit: EDIT });
    await engine.close();
    expect(JSON.parse(readFileSync(join(engine.folder, 'autosave.json'), 'utf8')).analyses[0]).toMatchObject(
      EDIT,
    );
  });

  test.each([true, false])('is kept on closing only if work is unsaved: %s', async (isUnsaved) => {
    const engine = new Engine();
    await engine.launch([writeEvents(newPath('csv'), 100, twoGaussians)]);
    if (!isUnsaved) await engine.api.saveSession({ path: newPath('separatrix'), overwrite: false });
    await engine.close();
    expect(existsSync(engine.folder)).toBe(isUnsaved);
  });
});

describe('run', () => {
  test('replays a session to the same numbers, and on new files to theirs', () => {
    const [events, fresh] = [1, 2].map((seed) => writeEvents(newPath('csv'), 2000, twoGaussians, seed));
    const path = newPath('separatrix');
    const flags = ['--models', 'logistic', 'tree', '--cut', 'noise > -1', '--seed', 3];
    const original = cliJson('combine', events, ...flags, '--save', path);
    rmSync(events);
    expect(cliJson('run', path).test).toEqual(original.test);
    expect(cliJson('run', path, '--replace', `${events}=${fresh}`).test).toEqual(
      cliJson('combine', fresh, ...flags).test,
    );
  });

  test('replays an analysis file that has moved with its events, and refuses a mistyped key', async () => {
    const [first, second] = ['first', 'second'].map((name) => join(folder, name));
    mkdirSync(first);
    const { engine, model } = await savedSession(writeEvents(join(first, 'events.csv'), 2000, twoGaussians));
    await engine.api.saveAnalysis({ path: join(first, 'analysis.json') });
    renameSync(first, second);
    const path = join(second, 'analysis.json');
    expect(cliJson('run', path).test.auc).toBe(model.result.test.auc);
    const trained = cliJson('train', '--analysis', path, '--set', 'trees=20', 'patience=0');
    expect(trained.test.auc).toBe(model.result.test.auc);
    for (const ignored of [['--weight', '2'], ['--test-fraction', '0'], ['--drop-duplicates'], [path]])
      expect(cli('train', ...ignored, '--analysis', path).stderr).toMatch(/no flag that changes them/);
    writeFileSync(path, readFileSync(path, 'utf8').replace('"cuts"', '"cutz"'));
    expect(cli('run', path)).toMatchObject({ status: 2, stderr: expect.stringMatching(/cutz/) });
  });
});
