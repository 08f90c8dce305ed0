import { copyFileSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { runKinds } from '../../../src-main/contract/runs/index.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
process.env.SEPARATRIX_CACHE = join(folder, 'cache');
let count = 0;
const newPath = (extension) => join(folder, `file-${++count}.${extension}`);
const oldFile = (name) => join(import.meta.dirname, '../../fixtures/version-1', name);

const CUT = { cuts: [{ expression: 'noise > -1', enabled: true }] };
const depth = (depth) => ({ settings: { bdt: { trees: 5, depth } } });
const staleness = (engine) => engine.state.runs.map(({ stale }) => stale);

async function trained(path = writeEvents(newPath('csv'), 600, twoGaussians)) {
  const engine = await engineWith(path);
  await engine.api.edit({ edit: depth(2) });
  const { id } = await engine.runs.complete('train', { learner: 'bdt' });
  return { engine, path, id };
}

describe('a file with the same events', () => {
  test('leaves runs fresh at another path and time, also after saving', async () => {
    const { engine, path, id } = await trained();
    const [moved, session] = [newPath('csv'), newPath('separatrix')];
    copyFileSync(path, moved);
    rmSync(path);
    await engine.api.reloadSources({ moved: [{ from: path, to: moved }] });
    expect(staleness(engine)).toEqual([false]);
    expect((await engine.api.startRun({ kind: 'train', options: {} })).id).toBe(id);
    expect((await engine.runs.complete('loneFeatures', { model: id })).result).not.toEqual([]);

    await engine.api.saveSession({ path: session, overwrite: false });
    const reopened = await engineWith();
    await reopened.api.openSession({ path: session });
    expect(staleness(reopened)).toEqual([false, false]);
  });

  test('leaves runs fresh when it is written again', async () => {
    const { engine, path } = await trained();
    utimesSync(path, 1000, 1000);
    await engine.api.reloadSources({ moved: [] });
    expect([staleness(engine), await engine.api.sourceChanges({})]).toEqual([[false], []]);
  });

  test('leaves runs fresh when it is a Parquet file that was moved', async () => {
    const [path, moved] = [newPath('parquet'), newPath('parquet')];
    const source = await engineWith(writeEvents(newPath('csv'), 600, twoGaussians));
    const database = await source.data.store.database();
    await database.run(`COPY (FROM '${source.session.analysis.samples[0].sources[0].path}') TO '${path}'`);
    const { engine } = await trained(path);
    renameSync(path, moved);
    await engine.api.reloadSources({ moved: [{ from: path, to: moved }] });
    expect(staleness(engine)).toEqual([false]);
  });
});

test('a file of the same size and time with one other value makes runs stale', async () => {
  const path = writeEvents(newPath('csv'), 600, twoGaussians);
  const other = newPath('csv');
  const text = readFileSync(path, 'utf8');
  writeFileSync(
    other,
    text.replace(/\.(\d)/, (_, digit) => `.${(Number(digit) + 1) % 10}`),
  );
  for (const file of [path, other]) utimesSync(file, 1000, 1000);
  const { engine } = await trained(path);
  await engine.api.reloadSources({ moved: [{ from: path, to: other }] });
  expect(staleness(engine)).toEqual([true]);
});

test("a version 1 session's runs stay fresh under their IDs until their kind or their events change", async () => {
  const engine = await engineWith();
  await engine.api.openSession({ path: oldFile('session.separatrix') });
  const { runs } = engine.state;
  const expected = runs.map(({ kind }) => runKinds[kind].version > (kind === 'rank' ? 1 : 2));
  expect(expected).toContain(false);
  expect(staleness(engine)).toEqual(expected);
  expect(await engine.api.startRun({ kind: 'train', options: { learner: 'bdt' } })).toEqual(runs[0]);

  const from = engine.session.analysis.samples[0].sources[0].path;
  await engine.api.reloadSources({ moved: [{ from, to: oldFile('events.csv') }] });
  expect(staleness(engine)).toEqual(expected);
  await engine.api.edit({ edit: { seed: 99 } });
  expect(staleness(engine)).not.toContain(false);
});

test('a saved run is stale if it was asked something that the same analysis no longer asks', async () => {
  const { engine } = await trained();
  const [session, older] = [newPath('separatrix'), newPath('separatrix')];
  await engine.api.saveSession({ path: session, overwrite: false });
  const members = unzipSync(readFileSync(session));
  const index = JSON.parse(strFromU8(members['session.json']));
  const [run] = index.runs;
  // An older program would have given another request another ID.
  const renamed = (text) => text.replaceAll(run.id, 'f'.repeat(20));
  run.request.input.design.settings.depth = 3;
  members['session.json'] = strToU8(renamed(JSON.stringify(index)));
  writeFileSync(
    older,
    zipSync(Object.fromEntries(Object.entries(members).map(([name, bytes]) => [renamed(name), bytes]))),
  );
  await engine.api.openSession({ path: older });
  expect(staleness(engine)).toEqual([true]);
});

describe('repeating a run', () => {
  test("gives what its own settings give on today's events", async () => {
    const { engine, path, id } = await trained();
    await engine.api.edit({ edit: { ...CUT, ...depth(8) } });
    const again = await engine.api.repeatRun({ id });
    const twin = await engineWith(path);
    await twin.api.edit({ edit: { ...CUT, ...depth(2) } });
    const { result } = await twin.runs.complete('train', {});
    expect(await engine.api.runResult(again)).toMatchObject({ settings: result.settings, test: result.test });
    expect([again.stale, engine.session.analysis.settings.bdt.depth]).toEqual([false, 8]);
    expect(await engine.api.commandLine({ kind: 'outputs', options: { model: again.id } })).toContain(
      'depth=2',
    );
  });

  test('needs no training where only the settings have changed', async () => {
    const { engine, id } = await trained();
    await engine.api.edit({ edit: depth(8) });
    expect(await engine.api.repeatRun({ id })).toMatchObject({ id, state: 'done', stale: false });
  });

  test("trains an ensemble's members first", async () => {
    const { engine, id } = await trained();
    const other = await engine.runs.complete('train', { learner: 'fisher' });
    const average = await engine.runs.complete('combine', { models: [id, other.id], method: 'average' });
    await engine.api.edit({ edit: CUT });
    await engine.api.runResult(await engine.api.repeatRun(average));
    expect(staleness(engine)).toEqual([true, true, true, false, false, false]);
  });
});

test("a stale model's cross-validation is stale too", async () => {
  const { engine, id } = await trained();
  await engine.runs.complete('crossValidate', { model: id, folds: 2 });
  await engine.api.edit({ edit: CUT });
  expect(staleness(engine)).toEqual([true, true]);
});

test('a named set that has lost a feature leaves the others to be compared', async () => {
  const { engine } = await trained();
  const [first, ...features] = engine.session.analysis.features;
  const featureSets = [
    { name: 'Old', features: [first] },
    { name: 'New', features: [features[0]] },
  ];
  await engine.api.edit({ edit: { features, featureSets } });
  const { result } = await engine.runs.complete('compareSets', {});
  expect(result.map(({ name }) => name)).toEqual(['Ticked', 'New']);
});

test('a column that is asked for twice is drawn the same both times', async () => {
  const engine = await engineWith(writeEvents(newPath('csv'), 600, twoGaussians));
  const [once] = await engine.api.histograms({ columns: ['noise'], bins: 10 });
  expect(await engine.api.histograms({ columns: ['noise', 'noise'], bins: 10 })).toEqual([once, once]);
});
