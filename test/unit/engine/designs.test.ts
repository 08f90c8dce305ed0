import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runKinds } from '../../../src-main/contract/runs/index.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const file = writeEvents(join(folder, 'events.csv'), 2000, twoGaussians);

/** Each member sees one of the two useful features, so alone it reaches an AUC of 0.76, and together they reach 0.84. */
async function combined(method) {
  const engine = await engineWith(file);
  const models = [];
  for (const [learner, chosen] of [
    ['fisher', ['b']],
    ['logistic', ['a', 'noise']],
  ]) {
    await engine.api.edit({ edit: { chosen } });
    models.push((await engine.runs.complete('train', { learner })).id);
  }
  const { id: model } = await engine.runs.complete('combine', { models, method });
  const study = async (kind, options) => (await engine.runs.complete(kind, { model, ...options })).result;
  return { engine, model, models, study };
}

const expectBoth = (auc) => expect(Math.abs(auc - 0.84)).toBeLessThan(0.03);

test.each(['average', 'stack'])('a refitted %s has the power of both its members', async (method) => {
  const { study } = await combined(method);
  expectBoth((await study('crossValidate')).outOfFold.auc);
  expectBoth((await study('learningCurve')).at(-1).validation.mean);
  expectBoth((await study('refitBand', { refits: 10 })).auc.mean);
  const { features } = await study('importance');
  const loss = Object.fromEntries(features.map(({ name, permutation }) => [name, permutation.value]));
  expect(Math.min(loss.a, loss.b)).toBeGreaterThan(0.1);
  expect(Math.abs(loss.noise)).toBeLessThan(0.01);
  await expect(study('settingCurve', { setting: 'l2' })).rejects.toThrow('has no settings of its own');
});

test("a stack's cut is chosen out of fold, and its retraining shares that cut and those folds", async () => {
  const { engine, model } = await combined('stack');
  const workingPoint = { kind: 'efficiency', efficiency: 0.6 };
  await engine.api.edit({ edit: { evaluation: { ...engine.session.analysis.evaluation, workingPoint } } });
  const cut = await engine.api.chosenCut({ id: model });
  expect(cut.reason).toContain('out-of-fold');
  const { id: retrained } = await engine.runs.complete('retrain', { model });
  expect(await engine.api.chosenCut({ id: retrained })).toEqual(cut);
  expect(engine.runs.idOf('crossValidate', { model: retrained })).toBe(
    engine.runs.idOf('crossValidate', { model }),
  );
});

test('a model from a file can be averaged, but neither it nor the average can be refitted', async () => {
  const { engine, models } = await combined('average');
  const path = join(folder, 'model.json');
  await engine.api.saveModel({ id: models[0], path });
  const { id: opened } = await engine.api.openModel({ path, missing: [], guess: true });
  const { id: average } = await engine.runs.complete('combine', {
    models: [opened, models[1]],
    method: 'average',
  });
  for (const model of [opened, average]) {
    expect(engine.state.runs.find(({ id }) => id === model).canRefit).toBe(false);
    await expect(engine.runs.complete('crossValidate', { model })).rejects.toThrow('cannot be refitted');
  }
});

test('a run that made no model is refused as one', async () => {
  const { engine, model } = await combined('average');
  const { id } = await engine.runs.complete('correlate', {});
  await expect(engine.runs.complete('compareModels', { model, other: id })).rejects.toThrow('made no model');
});

test("version 1's runs stay fresh, and its models get the designs that they would have today", async () => {
  const engine = await engineWith();
  await engine.api.openSession({
    path: join(import.meta.dirname, '../../fixtures/version-1/designs.separatrix'),
  });
  const { runs } = engine.state;
  expect(runs).toHaveLength(13);
  expect(runs.map(({ stale }) => stale)).toEqual(runs.map(({ kind }) => runKinds[kind].version > 2));
  const models = runs.filter(({ canRefit }) => canRefit);
  expect(models.map(({ kind }) => kind)).toEqual(['train', 'train', 'combine', 'combine', 'retrain']);
  for (const { id } of models)
    expect((await engine.runs.model(id)).design).toEqual(engine.runs.record(id).request.input.design);
  const { result } = await engine.runs.complete('crossValidate', { model: models[4].id, folds: 2 });
  expect(result.auc.mean).toBeGreaterThan(0.7);
});
