import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const file = writeEvents(join(folder, 'events.csv'), 4000, (draw) => ({
  event: 7_000_000_000 + draw.index,
  ...twoGaussians(draw),
}));
const savedModel = (path) => JSON.parse(readFileSync(path, 'utf8'));

async function trained(engine, learner, edit = {}) {
  await engine.api.edit({ edit });
  return engine.runs.complete('train', { learner });
}

function appliedScores(model) {
  const out = join(folder, 'scores.csv');
  cliJson('apply', model, file, '--out', out);
  const [header, ...rows] = readFileSync(out, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return rows.map((row) => Number(row[header.indexOf('score')]));
}

test('models of different features are averaged and stacked, and so are their combinations', async () => {
  const engine = await engineWith(file);
  const parts = [
    await trained(engine, 'fisher', { chosen: ['b'] }),
    await trained(engine, 'tree', { chosen: ['a', 'noise'] }),
  ];
  const models = parts.map(({ id }) => id);
  const best = Math.max(...parts.map(({ result }) => result.test.auc));
  const average = await engine.runs.complete('combine', { models, method: 'average' });
  const stack = await engine.runs.complete('combine', { models: [average.id, models[0]], method: 'stack' });
  for (const { result } of [average, stack]) {
    expect(result.features).toEqual(['b', 'a', 'noise']);
    expect(result.test.auc).toBeGreaterThan(best + 0.04);
  }
});

test('a stack is not taken in by a member that has memorised its events', async () => {
  const engine = await engineWith(file);
  const parts = [
    await trained(engine, 'knn', { settings: { knn: { k: 1 } } }),
    await trained(engine, 'fisher'),
  ];
  const { result } = await engine.runs.complete('combine', {
    models: parts.map(({ id }) => id),
    method: 'stack',
  });
  expect(parts[0].result.train.auc).toBe(1);
  expect(Math.abs(result.members[0].weight)).toBeLessThan(0.15);
  expect(result.test.auc).toBeGreaterThan(parts[1].result.test.auc - 0.005);
});

test('models with another split, or with a formula that has changed, are not combined', async () => {
  const engine = await engineWith(file);
  const define = (expression) => ({ formulas: [{ name: 'f', expression }], features: ['a', 'f'] });
  const first = await trained(engine, 'fisher', define('b'));
  const others = [
    await trained(engine, 'fisher', define('2 * b')),
    await trained(engine, 'fisher', { ...define('b'), seed: 2 }),
  ];
  for (const { id } of others) {
    await expect(
      engine.runs.complete('combine', { models: [first.id, id], method: 'average' }),
    ).rejects.toThrow(/different events/);
  }
});

test('a retrained model has seen every event, keeps its earlier estimate, and is never tested again', async () => {
  const engine = await engineWith(file);
  const earlier = await trained(engine, 'knn');
  const { id, result } = await engine.runs.complete('retrain', { model: earlier.id });
  expect(result.retrained).toEqual({ from: earlier.id, events: 4000 });
  expect(result.test).toEqual(earlier.result.test);

  const path = join(folder, 'retrained.json');
  await engine.api.saveModel({ id, path });
  const { classifier, training } = savedModel(path);
  expect(Buffer.byteLength(classifier.predictor.votes, 'base64')).toBe(4 * 4000);
  expect(training).toMatchObject({
    retrained: true,
    metrics: [{ part: 'train' }, { part: 'test', auc: earlier.result.test.auc }],
  });
  await expect(
    engine.runs.complete('combine', { models: [earlier.id, id], method: 'average' }),
  ).rejects.toThrow(/retrained on all/);
});

test('compare ranks the learners, and goes on past one that fails', () => {
  const { models, failures } = cliJson(
    'compare',
    file,
    '--models',
    'cuts',
    'mlp',
    'fisher',
    '--set',
    'mlp.rate=10',
    'mlp.layers=64,64,64',
  );
  expect(models.map(({ learner }) => learner)).toEqual(['fisher', 'cuts']);
  expect(failures).toMatchObject([{ learner: 'mlp', message: expect.stringContaining('diverged') }]);
  expect(cli('compare', file, '--set', 'depth=3')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('MODEL.NAME'),
  });
});

test("a saved average gives the mean of its members' scores", () => {
  const [fisher, svm, average] = ['fisher', 'svm', 'average'].map((name) => join(folder, `${name}.json`));
  cliJson('train', file, '--model', 'fisher', '--out', fisher);
  cliJson('train', file, '--model', 'svm', '--out', svm);
  cliJson('combine', file, '--models', 'fisher', 'svm', '--method', 'average', '--out', average);
  const [first, second, both] = [fisher, svm, average].map(appliedScores);
  both.forEach((score, row) => expect(score).toBeCloseTo((first[row] + second[row]) / 2, 12));
});

test('a saved k-fold model is applied by event ID', () => {
  const path = join(folder, 'kfold.json');
  const { train } = cliJson(
    'train',
    file,
    '--event',
    'event',
    '--test-fraction',
    0,
    '--model',
    'knn',
    '--set',
    'k=1',
    'ensemble=kfold',
    '--out',
    path,
  );
  const labels = readFileSync(file, 'utf8')
    .split('\n')
    .slice(1)
    .map((line) => line.endsWith('1'));
  const right = appliedScores(path).filter((score, row) => score >= 0.5 === labels[row]).length;
  expect(right / 4000).toBeCloseTo(train.accuracy, 9);
  expect(train.accuracy).toBeLessThan(0.75);
});

test('a large kNN is measured on some of its training events, and the rest are scored when asked for', async () => {
  const engine = await engineWith(writeEvents(join(folder, 'many.csv'), 30_000, twoGaussians));
  const { id, result } = await trained(engine, 'knn');
  const yields = ({ cuts }) => cuts.samples.map(({ weight, scale }) => Math.round(weight.at(-1) * scale));
  expect(result.train.cuts.signal.rows.at(-1)).toBeLessThan(5000);
  expect(yields(result.train)).toEqual(yields(result.test));

  const out = join(folder, 'many.root');
  await engine.api.writeResults({ models: [id], out });
  const { rows, columns } = cliJson('inspect', `${out}:TrainTree`);
  expect(rows).toBeGreaterThan(20_000);
  expect(columns.find(({ name }) => name === 'score')).toMatchObject({
    missing: 0,
    mean: expect.closeTo(0.5, 1),
  });

  const other = await trained(engine, 'fisher');
  const average = await engine.runs.complete('combine', { models: [id, other.id], method: 'average' });
  expect(average.result.test.auc).toBeGreaterThan(result.test.auc - 0.01);
});
