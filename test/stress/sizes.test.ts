import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { cliJson } from '../support/cli.ts';
import { engineWith } from '../support/engine.ts';
import { twoGaussians, writeEvents } from '../support/toy-events.ts';
import { expectNothingLeft, stressFolder } from './support.ts';

const folder = stressFolder();
const path = (name) => join(folder, name);

test('300 files are trained on, saved, replayed and scored', () => {
  mkdirSync(path('files'));
  for (const seed of range(300)) writeEvents(path(`files/part-${seed}.csv`), 20, twoGaussians, seed);
  const outputs = ['--out', path('files.json'), '--save', path('files.separatrix')];
  const { test } = cliJson('train', path('files'), '--label', 'label', '--model', 'fisher', ...outputs);
  expect(test.auc).toBeCloseTo(0.84, 1);
  expect(cliJson('run', path('files.separatrix')).test).toEqual(test);
  cliJson('apply', path('files.json'), path('files'), '--out', path('scores.csv'));
  expect(readFileSync(path('scores.csv'), 'utf8').trim().split('\n')).toHaveLength(1 + 300 * 20);
});

test('two useful columns are found among 2,000, and trained on', async () => {
  const wide = (tools) => ({
    ...twoGaussians(tools),
    ...Object.fromEntries(range(1996).map((index) => [`x${index}`, tools.normal().toFixed(3)])),
  });
  const { api, runs } = await engineWith(writeEvents(path('wide.csv'), 600, wide));
  const { features } = (await runs.complete('rank', {})).result;
  expect(features).toHaveLength(1999);
  expect(
    features
      .slice(0, 2)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['a', 'b']);
  await api.edit({ edit: { settings: { bdt: { trees: 10, depth: 2 } } } });
  const { id, result } = await runs.complete('train', {});
  expect(result.test.auc).toBeGreaterThan(0.7);
  await api.saveSession({ path: path('wide.separatrix'), overwrite: false });
  await api.openSession({ path: path('wide.separatrix') });
  expect(await api.runResult({ id })).toEqual(result);
});

test('50 models are trained, saved, opened, compared and reported', async () => {
  const engine = await engineWith(writeEvents(path('events.csv'), 1000, twoGaussians));
  const { api, runs } = engine;
  const models = [];
  for (const trees of range(1, 51)) {
    await api.edit({ edit: { settings: { bdt: { trees, patience: 0 } } } });
    models.push(await runs.complete('train', {}));
  }
  await api.saveSession({ path: path('models.separatrix'), overwrite: false });
  await api.newSession({});
  await api.openSession({ path: path('models.separatrix') });
  expect(await Promise.all(models.map(api.runResult))).toEqual(models.map(({ result }) => result));

  const ids = models.map(({ id }) => id);
  const { result } = await runs.complete('compareModels', { model: ids[49], other: ids[0] });
  expect(result.difference.value).toBeCloseTo(models[49].result.test.auc - models[0].result.test.auc, 9);
  await api.writeResults({ models: ids, out: path('results.root') });
  await api.writeReport({ id: ids[49], path: path('report.html'), beside: ids });
  expect(readFileSync(path('report.html'), 'utf8')).toContain(ids[49]);
});

test('nothing is left behind', () => expectNothingLeft(folder));
